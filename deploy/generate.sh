#!/usr/bin/env bash
# Rewrites every generated file under deploy/. Needs helm and kustomize on PATH;
# `make generate-deploy` installs them. The sources are the catalog, alerts/,
# ../dashboards/*.json and the chart, whose defaults become the kustomize base.
set -euo pipefail
cd "$(dirname "$0")"

chart=helm/kubelog-exporter
components=kustomize/components

# generated SOURCE heads standard input with a warning.
generated() {
	echo "# Generated from $1 by \`make generate-deploy\`. DO NOT EDIT."
	cat
}

# render TEMPLATE DIRECTORY [FLAG...] writes one template without Helm's own marks.
render() {
	helm template kubelog-exporter $chart --namespace kube-system --show-only "templates/$1" "${@:3}" |
		sed -E -e '1d' -e '/^$|^# Source: |^ +(helm\.sh\/chart|app\.kubernetes\.io\/managed-by): /d' |
		generated "deploy/$chart" >"$2/$1"
}

# Helm reads only inside the chart, but follows links. `helm package` and
# `make dist` put the files in their place.
rm -rf $chart/files
mkdir -p $chart/files/dashboards
go run ./alerts
ln -s ../../../prometheus/{rules,alertmanager}.yaml $chart/files/
for dashboard in ../dashboards/*.json; do
	ln -s "../../../../$dashboard" $chart/files/dashboards/
done

render serviceaccount.yaml kustomize/base
render daemonset.yaml kustomize/base
render podmonitor.yaml $components/prometheus-operator --set podMonitor.enabled=true
render prometheusrule.yaml $components/prometheus-operator --set prometheusRule.enabled=true
render openshift.yaml $components/openshift --set openshift=true

kustomize build kustomize/base | generated deploy/kustomize/base >install.yaml
