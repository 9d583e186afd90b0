# All that Vibe needs in the namespace of its pods. See docs/guides/runners.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: vibe
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
  # A WebSocket needs "get", and from Kubernetes 1.35 on "create" too.
  - apiGroups: [""]
    resources: [pods/exec, pods/portforward]
    verbs: [create, get]
  # To say why a pod is slow to start.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
