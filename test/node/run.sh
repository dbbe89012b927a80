#!/usr/bin/env bash
# Runs the node test on an image archive: test/node/run.sh IMAGE.tar
# The binary lies beside the archive, where `make image` leaves it.
#
# A kubelet changes sysctls, cgroups and mounts, so it runs in a VM. The test and
# the control plane run in a network namespace of their own, which reaches the VM
# and nothing else, and is gone when the test ends. That needs root.
set -euo pipefail

die() {
	echo "test-node: $*" >&2
	exit 1
}

image=$(realpath -e "${1:?usage: $0 IMAGE.tar}")
cd "$(dirname "$0")"
cache=${KUBELOG_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/kubelog_exporter}
[[ $(id -u) == 0 && $(uname -sm) == "Linux x86_64" ]] || die "needs root on Linux amd64"
for program in qemu-system-x86_64 mke2fs ip unshare apt-get micromamba; do
	command -v $program >/dev/null || die "$program is missing; it needs Debian 12 with qemu-system-x86, e2fsprogs and iproute2, and micromamba"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The guest's programs are unpacked, never installed.
guest=$cache/node-guest-debian-12
if [[ ! -e $guest/.installed ]]; then
	kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '$1 == "Depends:" { print $2; exit }')
	[[ $kernel ]] || die "apt knows no cloud kernel; run apt-get update"
	rm -rf "$guest"
	mkdir -p "$guest"/root/{modules,busybox,proc,sys,dev,run,tmp,images,usr/local/bin,etc/kubernetes/manifests}
	(cd "$work" && apt-get -qq -o APT::Sandbox::User=root download "$kernel" busybox-static containerd runc containernetworking-plugins \
		libc6 libseccomp2 mount libmount1 libblkid1 libselinux1 libpcre2-8-0 libsmartcols1)
	dpkg -x "$work/$kernel"_*.deb "$work/kernel"
	rm "$work/$kernel"_*.deb
	for package in "$work"/*.deb; do dpkg -x "$package" "$guest/root"; done
	cp "$work"/kernel/boot/vmlinuz-* "$guest/vmlinuz"
	find "$work/kernel" -regextype egrep -regex '.*/(overlay|veth|virtio.*|(net_)?failover)\.ko' -exec cp -t "$guest/root/modules" {} +
	ln -s busybox "$guest/root/bin/sh"
	echo root:x:0:0::/:/bin/sh >"$guest/root/etc/passwd"
	echo root:x:0: >"$guest/root/etc/group"
	echo 127.0.0.1 localhost >"$guest/root/etc/hosts"
	echo 0123456789abcdef0123456789abcdef >"$guest/root/etc/machine-id"
	touch "$guest"/root/etc/{resolv.conf,os-release} "$guest/.installed"
fi

# Neither Debian's Prometheus nor the one that test/install.sh builds has Kubernetes discovery.
clients=$cache/node-prometheus-2.34.0
if [[ ! -e $clients/.installed ]]; then
	rm -rf "$clients"
	micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$clients" prometheus=2.34.0
	touch "$clients/.installed"
fi

# The release tool packs the fixture too, as another version of the same image.
CGO_ENABLED=0 go build -o "$work/linux_amd64/kubelog_exporter" ./fixture
go run -C ../../deploy ./release image -version fixture -platforms linux_amd64 -dir "$work" >/dev/null

cp -a "$guest/root" "$guest/vmlinuz" "$work"
cp -r guest/. "$work/root"
cp "$image" "$work"/*.image.tar "$work/root/images"
cp "$(../install.sh --where kubernetes-server)/kubelet" "$work/root/usr/local/bin"
mkdir "$work/plugins"
ln -s "$(dirname "$image")/linux_amd64/kubelog_exporter" "$work/plugins/kubectl-kubelog"
go test -c -o "$work/node.test"

# CI=true turns a missing program into a failure.
CI=true KUBELOG_NODE_DIR=$work PATH=$work/plugins:$(../install.sh --where kubernetes-client):$clients/bin:$PATH \
	unshare --net "$work/node.test" -test.v -test.timeout=30m
