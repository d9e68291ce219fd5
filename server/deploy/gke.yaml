# For GKE's own ingress, which otherwise ends every websocket after 30 s. The Services of
# kubernetes.yaml name this, so apply it first:
#
#   kubectl apply -f gke.yaml -f kubernetes.yaml
#
# Also set PINCER_TRUSTED_PROXIES as the comment in kubernetes.yaml says.

apiVersion: cloud.google.com/v1
kind: BackendConfig
metadata:
  name: pincer
spec:
  # The longest that a websocket lasts. The SDK then resumes its hero on a new one.
  timeoutSec: 86400
