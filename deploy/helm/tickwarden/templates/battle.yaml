{{- $role := list . "battle" }}
{{- $battle := .Values.battle }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tickwarden.metadata" $role | nindent 2 }}
spec:
  {{- if not $battle.autoscaling.enabled }}
  replicas: {{ $battle.replicas }}
  {{- end }}
  strategy:
    # A new pod needs a node whose ports are free. Without a spare node, it gets the one that has just drained.
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  # A drain can take the whole grace period.
  progressDeadlineSeconds: {{ add $battle.terminationGracePeriodSeconds 600 }}
  selector:
    matchLabels:
      {{- include "tickwarden.selector" $role | nindent 6 }}
  template:
    metadata:
      {{- include "tickwarden.podMetadata" $role | nindent 6 }}
    spec:
      {{- include "tickwarden.podSpec" $role | nindent 6 }}
      terminationGracePeriodSeconds: {{ int64 $battle.terminationGracePeriodSeconds }}
      {{- if not $battle.publicHost }}
      serviceAccountName: {{ include "tickwarden.name" . }}-battle
      initContainers:
        - name: node-address
          {{- include "tickwarden.image" $role | nindent 10 }}
          resources: {{ toJson $battle.resources }}
          command: [sh, -c, {{ .Files.Get "node-address.sh" | toJson }}]
          env:
            - { name: NODE_NAME, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }
          volumeMounts:
            - { name: data, mountPath: /var/lib/tickwarden }
            - { name: kubernetes, mountPath: /run/kubernetes, readOnly: true }
      {{- end }}
      containers:
        - name: battle
          {{- include "tickwarden.container" $role | nindent 10 }}
          args:
            - battle-server
            - --data=/var/lib/tickwarden
            - --battle-ip=0.0.0.0
            - --battle-port={{ $battle.firstPort }}
            - --shards={{ $battle.shards }}
            - --rooms-per-shard={{ int64 $battle.roomsPerShard }}
            - --game-cores={{ $battle.gameCores }}
            - --drain-timeout={{ sub $battle.terminationGracePeriodSeconds 30 }}s
            {{- if $battle.publicHost }}
            - {{ printf "--public-host=%s" $battle.publicHost | quote }}
            {{- else }}
            - --config=/var/lib/tickwarden/node.toml
            {{- end }}
            {{- if $battle.tlsSecret }}
            - --tls-cert=/etc/tickwarden/tls/tls.crt
            - --tls-key=/etc/tickwarden/tls/tls.key
            {{- end }}
            {{- include "tickwarden.args" $role | nindent 12 }}
          env:
            - { name: NODE_NAME, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }
            - { name: NODE_IP, valueFrom: { fieldRef: { fieldPath: status.hostIP } } }
            {{- include "tickwarden.env" $role | nindent 12 }}
          ports:
            - { name: metrics, containerPort: 9100 }
            {{- range $shard := until (int $battle.shards) }}
            {{- $port := add $battle.firstPort $shard }}
            - { name: udp-{{ $shard }}, containerPort: {{ $port }}, hostPort: {{ $port }}, protocol: UDP }
            - { name: tcp-{{ $shard }}, containerPort: {{ $port }}, hostPort: {{ $port }}, protocol: TCP }
            {{- end }}
          volumeMounts:
            {{- include "tickwarden.volumeMounts" $role | nindent 12 }}
            - { name: data, mountPath: /var/lib/tickwarden }
            {{- if $battle.tlsSecret }}
            - { name: tls, mountPath: /etc/tickwarden/tls, readOnly: true }
            {{- end }}
      volumes:
        {{- include "tickwarden.volumes" $role | nindent 8 }}
        # The spool. It outlasts a crash of the container, which then delivers what is in it.
        - { name: data, emptyDir: {} }
        {{- with $battle.tlsSecret }}
        - { name: tls, secret: { secretName: {{ quote . }}, defaultMode: 288 } }
        {{- end }}
        {{- if not $battle.publicHost }}
        # Only the init container has this, and not the one that runs games.
        - name: kubernetes
          projected:
            sources:
              - serviceAccountToken: { path: token, expirationSeconds: 600 }
              - configMap: { name: kube-root-ca.crt }
        {{- end }}
---
{{ include "tickwarden.disruptionBudget" $role }}
{{- if $battle.autoscaling.enabled }}
{{- $capacities := dict "tickwarden_battle_rooms" (mul $battle.shards $battle.roomsPerShard) "tickwarden_battle_game_cores_used" $battle.gameCores }}
---
{{ include "tickwarden.autoscaler" (list . $capacities "battle") }}
{{- end }}
