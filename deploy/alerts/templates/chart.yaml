# Generated from the catalog by `make generate-deploy`. DO NOT EDIT.
runbookURL: <% template "runbook" %>
# The numbers in rules.yaml that prometheusRule.thresholds replaces.
thresholds:
<% template "thresholds" %>
# The alerts of earlier releases, and what covers each now.
successors:
<%- range $old, $new := successors %>
    <% $old %>: <% $new %>
<%- end %>
<%- define "thresholds" %>
<%- range thresholds %>    <% .Name %>: <% .Value %> # <% .Unit %> in <% .Window %>
<% end %>
<%- end %>
