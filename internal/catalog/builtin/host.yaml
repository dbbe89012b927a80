# What systemd and the kernel say in a journal about a part of the control plane. The parser gives each
# such line to the program that it names, without the unit's name in front.
rules:
  - name: out_of_memory
    component: &all [kube-apiserver, kube-controller-manager, kube-scheduler, etcd]
    starts_with: ['Out of memory: Killed process', 'Memory cgroup out of memory: Killed process', 'Killed process ']
    caller: kernel
    # An ordinary pod's process can have the same name, but is marked as the first to go.
    unless: ['oom_score_adj:9', 'oom_score_adj:1000']
    echo: leading
    also:
      - starts_with: Failed with result 'oom-kill'
        caller: systemd
        echo: trailing
    severity: warning
    means: exit
    cause: process_stopped
    causes: {node: &stopped [etcd_stopped, apiserver_stopped, controller_stopped]}
    title: '{component} ran out of memory and was killed'
    advice: >-
      The kernel's log of that time shows whether the node or a limit ran out, and who held the memory.
      If it was the apiserver, look for a client that lists much at once.
    examples:
      - line: 'Mar 10 09:00:00 cp1 kernel: Out of memory: Killed process 811 (kube-apiserver) total-vm:14680064kB, anon-rss:7340032kB, oom_score_adj:-997'
      - line: "Mar 10 09:00:00 cp1 systemd[1]: etcd.service: Failed with result 'oom-kill'."

  - name: start_timed_out
    component: *all
    starts_with: [start operation timed out, Start operation timed out]
    caller: systemd
    severity: warning
    goes_on: critical
    means: exit
    caused_by: {node: supervisor_waiting}
    causes: {node: *stopped}
    title: The start of {component} timed out, so systemd ended it
    advice: >-
      Its lines before that show what it waited for, often a quorum of etcd. If it only needs longer, raise the unit's `TimeoutStartSec`.
    examples:
      - line: 'Mar 10 09:00:00 cp1 systemd[1]: etcd.service: start operation timed out. Terminating.'

  - name: killed_by_signal
    component: *all
    starts_with: ['Main process exited, code=killed', 'Main process exited, code=dumped']
    caller: systemd
    unless: 15/TERM
    severity: warning
    means: exit
    cause: process_stopped
    causes: {node: *stopped}
    title: '{component} was ended by a signal: {error}'
    advice: For `KILL`, look for an out-of-memory kill in `journalctl -k`, or a stop that timed out. For any other signal, read its last lines.
    examples:
      - line: 'Mar 10 09:00:00 cp1 systemd[1]: etcd.service: Main process exited, code=killed, status=9/KILL'

  - name: service_stopped
    starts_with: [Deactivated successfully, Succeeded.]
    caller: systemd
    severity: routine
    means: stopping
    why: The service ended cleanly, as it does when it is asked to stop.
    examples:
      - line: 'Mar 10 09:00:00 cp1 systemd[1]: kube-controller-manager.service: Deactivated successfully.'
