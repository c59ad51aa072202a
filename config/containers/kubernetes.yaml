# Profiles an unmodified image. The init container copies gputap in, and variables load it.
# To check from inside: kubectl exec solver -- /opt/gputap/bin/gputap doctor
apiVersion: v1
kind: Pod
metadata:
  name: solver
spec:
  restartPolicy: Never
  initContainers:
    - name: gputap
      image: localhost/gputap:0.1.0
      command: [cp, -R, /opt/gputap/., /copy]
      volumeMounts:
        - {name: gputap, mountPath: /copy}
  containers:
    - name: app
      image: localhost/solver:latest  # yours
      imagePullPolicy: IfNotPresent
      securityContext:
        runAsUser: 4242
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
      env:
        - {name: OPENCL_LAYERS, value: /opt/gputap/lib/libgputap_opencl.so}
        - {name: HSA_TOOLS_LIB, value: /opt/gputap/lib/libgputap_hsa.so}
        - {name: HSA_TOOLS_ROCPROFILER_V1_TOOLS, value: "1"}
        - {name: CUDA_INJECTION64_PATH, value: /opt/gputap/lib/libgputap_cupti.so}
        - {name: NVTX_INJECTION64_PATH, value: /opt/gputap/lib/libgputap_cupti.so}
        - {name: GPUTAP_OUTPUT, value: /gputap-results}
        - {name: GPUTAP_READABLE_BY, value: owner}
        - {name: GPUTAP_MAX_SIZE, value: 256M}
        - {name: GPUTAP_KEEP, value: latest}
      volumeMounts:
        - {name: gputap, mountPath: /opt/gputap, readOnly: true}
        - {name: gputap-results, mountPath: /gputap-results}
        - {name: scratch, mountPath: /tmp}  # for the driver's compiler; gputap needs none
  volumes:
    - {name: gputap, emptyDir: {}}
    # Or a claim on a shared volume. Any user must be able to write there: mkdir -m 1777.
    - name: gputap-results
      hostPath: {type: Directory, path: /var/tmp/gputap-results}
    - {name: scratch, emptyDir: {}}
