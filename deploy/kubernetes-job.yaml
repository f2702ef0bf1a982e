# Measures one commit in eight pods. Set the image (built from deploy/Dockerfile), the repository and the commit.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: shaderbench-
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimitPerIndex: 2 # a push is safe to repeat
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: measure
          image: shaderbench
          command: [sh, -ec]
          args:
            - |
              git clone --quiet --no-checkout "$REPOSITORY" /tmp/source
              cd /tmp/source
              git checkout --quiet --detach "$COMMIT"
              shaderbench measure --shard "$((JOB_COMPLETION_INDEX + 1))/8" --format json > /tmp/results.json || test $? = 1
              shaderbench push /tmp/results.json --branch main
          env:
            - name: REPOSITORY
              value: https://example.com/team/game.git
            - name: COMMIT
              value: "0123456789abcdef0123456789abcdef01234567"
            - name: SHADERBENCH_SERVER
              value: http://shaderbench:8080
            - name: SHADERBENCH_TOKEN
              valueFrom:
                secretKeyRef: {name: shaderbench, key: token}
          resources:
            requests: {cpu: "2", memory: 1Gi}
