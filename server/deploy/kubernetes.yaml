# Three nodes behind an ingress. Postgres and Redis are yours to provide:
#
#   kubectl create secret generic pincer --from-literal=PINCER_DATABASE=postgres://... \
#     --from-literal=PINCER_REDIS=redis://... --from-literal=PINCER_ADMIN_TOKEN=...
#   kubectl apply -f kubernetes.yaml
#
# Change the image and game.example.com. A redirect must reach one particular node, so each has a
# Service and a host name of its own, and a fourth replica needs a fourth of each. On GKE, apply
# gke.yaml too.

apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pincer
spec:
  serviceName: pincer-nodes
  replicas: 3
  # Time for one node's players to land before the next is replaced.
  minReadySeconds: 10
  selector:
    matchLabels: { app: pincer }
  template:
    metadata:
      labels: { app: pincer }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7777"
    spec:
      # They would add variables that begin with PINCER_.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than preStop and --stop-timeout together. Add any --drain-timeout.
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: pincer
          image: registry.example.com/pincer:0.2.0
          ports:
            - { name: http, containerPort: 7777 }
          envFrom:
            - secretRef: { name: pincer }
          env:
            - name: POD
              valueFrom:
                fieldRef: { fieldPath: metadata.name }
            - { name: PINCER_PUBLIC_URL, value: "wss://$(POD).game.example.com/ws" }
            - { name: PINCER_ALLOW_ORIGIN, value: "https://game.example.com" }
            # The ingress must see players' own addresses, or they will share one's limits.
            # On GKE: 35.191.0.0/16,130.211.0.0/22 and the ingress's own public address.
            - { name: PINCER_TRUSTED_PROXIES, value: private }
            # Prometheus calls a pod by its address. A call by a public name is not private.
            - { name: PINCER_METRICS_FROM, value: private }
            - { name: PINCER_THREADS, value: "2" }
          # No limit on CPU: being throttled makes ticks late.
          resources:
            requests: { cpu: "2", memory: 512Mi }
            limits: { memory: 2Gi }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Lets the ingress drop this node before its players look for another.
            preStop:
              exec: { command: [sleep, "5"] }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
  # Saves that the database could not take at a stop wait here for the pod's next start.
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 1Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pincer
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: pincer }
---
apiVersion: v1
kind: Service
metadata: { name: pincer-nodes }
spec:
  clusterIP: None
  selector: { app: pincer }
  ports: [{ name: http, port: 7777 }]
---
apiVersion: v1
kind: Service
metadata:
  name: pincer
  annotations: { cloud.google.com/backend-config: '{"default": "pincer"}' }
spec:
  selector: { app: pincer }
  ports: [{ name: http, port: 7777 }]
---
apiVersion: v1
kind: Service
metadata:
  name: pincer-0
  annotations: { cloud.google.com/backend-config: '{"default": "pincer"}' }
spec:
  selector: { statefulset.kubernetes.io/pod-name: pincer-0 }
  # A node that drains is not ready, but its players must still reach it to resume.
  publishNotReadyAddresses: true
  ports: [{ name: http, port: 7777 }]
---
apiVersion: v1
kind: Service
metadata:
  name: pincer-1
  annotations: { cloud.google.com/backend-config: '{"default": "pincer"}' }
spec:
  selector: { statefulset.kubernetes.io/pod-name: pincer-1 }
  publishNotReadyAddresses: true
  ports: [{ name: http, port: 7777 }]
---
apiVersion: v1
kind: Service
metadata:
  name: pincer-2
  annotations: { cloud.google.com/backend-config: '{"default": "pincer"}' }
spec:
  selector: { statefulset.kubernetes.io/pod-name: pincer-2 }
  publishNotReadyAddresses: true
  ports: [{ name: http, port: 7777 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: pincer
spec:
  tls:
    - hosts: [game.example.com, "*.game.example.com"]
      secretName: pincer-tls
  rules:
    - host: game.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: pincer, port: { name: http } } }
    - host: pincer-0.game.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: pincer-0, port: { name: http } } }
    - host: pincer-1.game.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: pincer-1, port: { name: http } } }
    - host: pincer-2.game.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: pincer-2, port: { name: http } } }
