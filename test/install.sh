#!/usr/bin/env bash
# Installs the pinned programs that tests and linters need, each in
# $KUBELOG_TOOLS/NAME-VERSION/bin, and prints each bin directory.
#
#   test/install.sh NAME...
#
# NAME is helm, kustomize, golangci-lint, actionlint, syft, etcd, etcdctl, prometheus (3.x, with promtool),
# kubernetes-client, kubernetes-server[=VERSION], or kubernetes-latest or etcd-latest, which are
# built from source and take about 20 minutes of CPU. What is already installed is left alone.
# With --where first, it only prints the directories.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
tools=${KUBELOG_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/kubelog_exporter}

die() {
	echo "install.sh: $*" >&2
	exit 1
}

# module_version DIRECTORY MODULE prints the version that test/programs pins.
module_version() {
	awk -v module="$2" '{ sub(/^require /, "") } $1 == module && $2 ~ /^v/ { print substr($2, 2) }' "$here/programs/$1/go.mod"
}

# pinned_version NAME
pinned_version() {
	case $1 in
	helm) echo 4.2.0 ;;
	kustomize) echo 5.8.1 ;;
	golangci-lint) echo 2.12.2 ;;
	syft) echo 1.44.0 ;;
	actionlint) echo 1.7.12 ;;
	kubernetes-client | kubernetes-server) echo 1.34.3 ;;
	etcd) module_version etcd go.etcd.io/etcd/server/v3 ;;
	etcdctl) module_version etcdctl go.etcd.io/etcd/etcdctl/v3 ;;
	etcd-latest) module_version etcd-latest go.etcd.io/etcd/server/v3 ;;
	kubernetes-latest) module_version kubernetes k8s.io/kubernetes ;;
	# Prometheus 3.16.0 is module version 0.316.0.
	prometheus) module_version prometheus github.com/prometheus/prometheus | sed -E 's/^0\.([0-9])0?([0-9]+)\./\1.\2./' ;;
	*) die "unknown program \"$1\"; see the top of $0" ;;
	esac
}

# from_conda PACKAGE=VERSION PREFIX
from_conda() {
	command -v micromamba >/dev/null || die "$1 comes from conda-forge: install micromamba first"
	micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$2" "$1"
}

# install_program NAME VERSION PREFIX
install_program() {
	case $1 in
	helm) from_conda "kubernetes-helm=$2" "$3" ;;
	etcd | etcd-latest | etcdctl) go build -C "$here/programs/$1" -buildvcs=false -ldflags '-s -w' -o "$3/bin/${1%-latest}" . ;;
	kubernetes-latest)
		go build -C "$here/programs/kubernetes" -buildvcs=false \
			-ldflags "-s -w -X k8s.io/component-base/version.gitVersion=v$2" -o "$3/bin/" tool
		;;
	prometheus)
		go build -C "$here/programs/prometheus" -buildvcs=false -tags remove_all_sd \
			-ldflags "-s -w -X github.com/prometheus/common/version.Version=$2" -o "$3/bin/" tool
		;;
	*) from_conda "$1=$2" "$3" ;;
	esac
}

where_only=false
if [[ ${1:-} == --where ]]; then
	where_only=true
	shift
fi
(($#)) || die "name a program; see the top of $0"

for argument; do
	name=${argument%%=*}
	version=$(pinned_version "$name")
	if [[ $argument == *=* ]]; then
		[[ $name == kubernetes-server ]] || die "only kubernetes-server takes a version; $name is pinned to $version"
		version=${argument#*=}
		[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] || die "\"$version\" is not a full version such as 1.30.3"
	fi
	prefix=$tools/$name-$version
	# The mark is written last, so an interrupted install is started again.
	if ! $where_only && [[ ! -e $prefix/.installed ]]; then
		echo "Installing $name $version in $prefix" >&2
		mkdir -p "$tools"
		rm -rf "$prefix"
		install_program "$name" "$version" "$prefix" >&2
		touch "$prefix/.installed"
	fi
	echo "$prefix/bin"
done
