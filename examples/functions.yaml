# Tells `crossplane render` to call a function that is already running on this machine.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: myorg-function-platform
  annotations:
    render.crossplane.io/runtime: Development
    render.crossplane.io/runtime-development-target: 127.0.0.1:9443
spec:
  package: ghcr.io/myorg/function-platform:v0.1.0
