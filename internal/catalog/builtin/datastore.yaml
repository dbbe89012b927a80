# kine, which stands in for etcd in k3s, RKE2 and MicroK8s.
rules:
  - name: datastore_slow_write
    starts_with: Slow SQL
    contains: [INSERT INTO]
    # Before kine 0.13 the duration is in the message, and later in an attribute.
    pattern: '^Slow SQL(?:[^:]*\(started: [^)]*\) \(total time: (?P<duration>[^)]+)\))?'
    means: write_stall
    goes_on: warning
    rank: storage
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

  - name: datastore_slow_read
    starts_with: Slow SQL
    pattern: '^Slow SQL(?:[^:]*\(started: [^)]*\) \(total time: (?P<duration>[^)]+)\))?'
    yields_to: datastore_slow_write
    goes_on: warning
    rank: storage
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
