# Generated from the catalog by `make generate-deploy`. DO NOT EDIT.
# Merge this into alertmanager.yml, so that one fault notifies once.
route:
  receiver: default # yours
  routes:
    - matchers: ['alertname =~ "KubelogWebhook.*"']
      group_by: [cluster, webhook, severity]
      group_wait: 10s
    # An outage raises alerts on several nodes. In one group they are one page, to which the later ones are added.
    - matchers: ['alertname =~ "Kubelog.*"', 'severity = critical']
      group_by: [cluster]
      group_wait: 10s
      group_interval: 1m
      receiver: default # the one that pages
    # Warnings wait for a page that would mute them.
    - matchers: ['alertname =~ "Kubelog.*"']
      group_by: [cluster, severity]
      group_wait: 1m

receivers:
  - name: default

# A page is muted only from its own node, so that a member that has long been broken cannot hide the failure of a second one.
inhibit_rules:
  # Of the rules of one page, each mutes those after it.
<%- $page := alert "KubelogEtcdUnavailable" %>
  - source_matchers: ['alertname = KubelogEtcdUnavailable', 'condition =~ "<% $page.Selected %>"']
    target_matchers: ['alertname = KubelogEtcdUnavailable', 'condition =~ "<% $page.Measured %>"']
    equal: [cluster, instance]
  - source_matchers: ['threshold = etcdDownSeconds']
    target_matchers: ['threshold =~ "stallCriticalSeconds|txnCriticalSeconds|etcdUnavailableErrors"']
    equal: [cluster, instance]
  - source_matchers: ['threshold = stallCriticalSeconds']
    target_matchers: ['threshold =~ "txnCriticalSeconds|etcdUnavailableErrors"']
    equal: [cluster, instance]
  - source_matchers: ['threshold = txnCriticalSeconds']
    target_matchers: ['threshold = etcdUnavailableErrors']
    equal: [cluster, instance]

  # The worse form of one trouble mutes the milder.
  - source_matchers: ['alertname = KubelogProblemSevere']
    target_matchers: ['alertname = KubelogProblem']
    equal: [cluster, instance, condition, subject]
  - source_matchers: ['alertname = KubelogWebhookKeepsFailingClosed']
    target_matchers: ['alertname = KubelogWebhookFailedClosed']
    equal: [cluster, webhook]
  - source_matchers: ['alertname = KubelogWebhookKeepsFailingOpen']
    target_matchers: ['alertname = KubelogWebhookFailedOpen']
    equal: [cluster, webhook]

  # An outage also fills the logs with errors that have no name.
  - source_matchers: ['alertname =~ "Kubelog.*"', 'severity = critical']
    target_matchers: ['alertname = KubelogUnexplainedErrors']
    equal: [cluster, instance]

  # An alert mutes the warnings that it can lead to, and a page those that it names as its cause.
<%- range inhibitions %>
  - source_matchers: ['alertname = <% .Source %>'<% with .Conditions %>, 'condition = <% . %>'<% end %>]
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "<% .Targets %>"']
    equal: [cluster<% if .SameNode %>, instance<% end %>]
<%- end %>
