#!/usr/bin/env bash
# Runs a command, as root, where the three-node lab needs to be:
#   - in a network namespace that has only loopback, so that its firewall rules touch nothing else;
#   - with its temporary files in memory and at a high priority, so that a busy machine is not taken for a fault.
set -euo pipefail

if [[ -z ${KUBELOG_LAB_ISOLATED:-} ]]; then
	KUBELOG_LAB_ISOLATED=true exec unshare --net --mount "$0" "$@"
fi
ip link set lo up
mount -t tmpfs tmpfs /dev/shm
TMPDIR=/dev/shm exec nice -n -10 "$@"
