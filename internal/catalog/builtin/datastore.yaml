# kine, which stands in for etcd in k3s, RKE2 and MicroK8s.
rules:
  - name: datastore_slow_write
    component: kube-apiserver
    starts_with: Slow SQL
    contains: INSERT INTO
    # Older kine has the duration in the message, and newer kine in an attribute.
    pattern: &duration '^Slow SQL(?: \(started: [^)]*\) \(total time: (?P<duration>[^)]+)\))?'
    took: duration
    means: write_stall
    goes_on: warning
    causes: {node: etcd_write_stall}
    title: A write to the SQL datastore was slow
    advice: Check the latency of the datastore's disk or server, and the size of the `kine` table, which grows when compaction fails.
    metric:
      name: datastore_query_duration_seconds
      builtin: true
      help: &help Duration of kine's slow SQL queries, which are logged from 1 s.
      labels: [operation]
      fixed: {operation: write}
      observe: duration
    examples:
      - line: 'time="2026-03-10T09:00:20Z" level=info msg="Slow SQL: INSERT INTO kine(name, created, deleted) values(?, ?, ?)" duration=1.5s started="2026-03-10T09:00:18.5Z"'
        labels: {operation: write}

  # No request waits for compaction, so it is no stall.
  - name: datastore_slow_compaction
    component: kube-apiserver
    starts_with: Slow SQL
    contains: [DELETE FROM, DELETE kv FROM, UPDATE kine, wal_checkpoint]
    pattern: *duration
    took: duration
    title: Compaction of the SQL datastore was slow
    advice: Check the latency of the datastore's disk or server. If compaction falls behind, the `kine` table grows and every query slows down.
    metric:
      name: datastore_query_duration_seconds
      builtin: true
      help: *help
      labels: [operation]
      fixed: {operation: write}
      observe: duration
    examples:
      - line: 'time="2026-03-10T09:00:20Z" level=info msg="Slow SQL: DELETE FROM kine AS kv WHERE kv.id IN (?)" duration=2.5s started="2026-03-10T09:00:17.5Z"'
        labels: {operation: write}

  - name: datastore_slow_read
    component: kube-apiserver
    starts_with: Slow SQL
    pattern: *duration
    took: duration
    yields_to: [datastore_slow_write, datastore_slow_compaction]
    goes_on: warning
    causes: {node: request_timeout}
    title: A read from the SQL datastore was slow
    advice: Check the size of the `kine` table, which grows when compaction fails, and look for clients that list much.
    metric:
      name: datastore_query_duration_seconds
      builtin: true
      help: *help
      labels: [operation]
      fixed: {operation: read}
      observe: duration
    examples:
      - line: 'time="2026-03-10T09:00:20Z" level=info msg="Slow SQL (started: 2026-03-10 09:00:18.5 +0000 UTC m=+61.2) (total time: 1.5s): SELECT MAX(rkv.id) AS id FROM kine AS rkv : [[]]"'
        labels: {operation: read}

  - name: datastore_locked
    component: kube-apiserver
    starts_with: &kine_errors
      - 'error in txn'
      - 'error in put'
      - error while range on
      - error in compact
      - Compact failed
      - fail to list latest changes
      - Failed to list latest changes
      - Failed to prepare to list latest changes
      - failed to ping connection
      - Failed to ping database connection
      - Transaction commit failed
    mentions: &locked database is locked
    also:
      - starts_with: &not_a_status apiserver received an error that is not an metav1.Status
        contains: *locked
      - starts_with: [Failed to update lease, Failed to ensure lease exists]
        mentions: *locked
    goes_on: warning
    causes: {node: etcd_unavailable}
    title: Queries failed because the datastore's database is locked
    advice: >-
      Writes come faster than SQLite or dqlite commits them. Check the disk's latency, the size of the database, and which client writes most.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=error msg="error in txn: exec (try: 500): database is locked"'

  - name: datastore_damaged
    component: kube-apiserver
    starts_with: *kine_errors
    error: [damaged_database, disk_full, disk_failed]
    severity: critical
    cause_from_error: true
    causes: {node: datastore_failed}
    title: The SQL datastore is damaged or its disk is full
    advice: The error says which. Free space on the data directory's file system, or copy the database aside and restore it from a backup.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=error msg="error in txn: database disk image is malformed"'

  - name: datastore_failed
    component: kube-apiserver
    starts_with: *kine_errors
    unless: &given_up [context canceled, has been compact]
    also:
      # MicroK8s runs its datastore as a service with a log of its own.
      - starts_with: [*not_a_status, Failed to update lease, Failed to ensure lease exists]
        mentions: ['query (try: ', 'exec (try: ', 'sql: database is closed', no available dqlite leader]
        unless: *given_up
    yields_to: [datastore_locked, datastore_damaged, compaction_failed]
    escalate: [{after: 3m, to: warning}]
    gap: 2m
    cause_from_error: true
    causes: {node: etcd_unavailable}
    title: Queries of the SQL datastore failed
    advice: The error is the database's own. Check that it runs, can be reached, and has disk space and free connections.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=error msg="error while range on /registry/health : dial tcp 10.0.0.5:5432: connect: connection refused"'

  - name: datastore_query_given_up
    starts_with: *kine_errors
    mentions: *given_up
    severity: routine
    why: The client went away, or asked for a revision that is too old.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=error msg="error while range on /registry/pods/ : context canceled"'
