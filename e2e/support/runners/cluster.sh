#!/usr/bin/env bash
# A Kubernetes cluster of one node, as the first process of new user, network, mount and process namespaces.
# It prints "ready", or what went wrong and then "failed". All of it ends when its input does.
# Usage: cluster.sh INSTALLED SHARED. SHARED has users.csv, and gets the API server's socket and certificate.
set -euo pipefail
installed=$1 shared=$2 state=/run/cluster
export PATH=$installed/conda/bin:$installed/debian/usr/bin:$installed/debian/usr/sbin:$PATH
export KUBECONFIG=$state/kubeconfig HOME=$state

isolate() {
  hostname localhost
  ip link set lo up
  # A node's address can't be a loopback one. Nothing connects to it.
  ip address add 192.0.2.1 dev lo
  for folder in /run /var/lib /var/log; do mount -t tmpfs none $folder; done
  # A container can have a /proc only if one with nothing mounted over it exists.
  mkdir -p /run/whole-proc $state/network
  mount -t proc none /run/whole-proc
  # The kubelet would otherwise tune the machine's kernel.
  mount --bind -o ro /proc/sys /proc/sys
  findmnt --noheadings --list --output TARGET --types cgroup,cgroup2 | xargs -rn 1 mount -o remount,bind,ro
}

configure() {
  openssl genrsa -out accounts.key 2048 2>/dev/null
  cat >kubeconfig <<EOT
current-context: own
contexts: [{ name: own, context: { cluster: own, user: own } }]
clusters: [{ name: own, cluster: { server: "https://127.0.0.1:6443", certificate-authority: $shared/apiserver.crt } }]
users: [{ name: own, user: { token: $(grep ,admin, "$shared/users.csv" | cut -d, -f1) } }]
EOT
  cat >containerd.toml <<EOT
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/vibe-test:1"
cni = { bin_dir = "$state/network", conf_dir = "$state/network" }
restrict_oom_score_adj = true
disable_apparmor = true
disable_cgroup = true
disable_hugetlb_controller = true
EOT
  # Each pod has a network of its own, with only loopback. containerd wants an address for it all the same.
  echo '{ "cniVersion": "0.4.0", "name": "alone", "plugins": [{ "type": "loopback" }] }' >network/alone.conflist
  cat >network/loopback <<'EOT'
#!/bin/sh
cat >/dev/null
[ "$CNI_COMMAND" = ADD ] || exit 0
nsenter --net="$CNI_NETNS" ip link set lo up
echo '{ "cniVersion": "0.4.0", "interfaces": [{ "name": "'$CNI_IFNAME'" }],
  "ips": [{ "version": "4", "interface": 0, "address": "192.0.2.2/32" }] }'
EOT
  chmod +x network/loopback
  cat >kubelet.yaml <<EOT
kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
address: 127.0.0.1
authorization: { mode: AlwaysAllow }
authentication: { webhook: { enabled: false }, anonymous: { enabled: true } }
featureGates: { KubeletInUserNamespace: true }
volumePluginDir: $state/volume-plugins
resolvConf: ""
evictionHard: { memory.available: 1Mi }
enforceNodeAllocatable: []
cgroupsPerQOS: false
failSwapOn: false
localStorageCapacityIsolation: false
makeIPTablesUtilChains: false
EOT
}

start() { "$@" >"$1.log" 2>&1 & }

await() {
  local limit=$((SECONDS + 90))
  until "$@" >await.log 2>&1; do
    ((SECONDS < limit)) || { echo "This never worked: $*" && tail -n 12 ./*.log && return 1; }
    sleep 0.3
  done
}

boot() {
  trap 'echo failed' EXIT
  isolate
  cd $state
  configure
  start etcd --data-dir etcd --unsafe-no-fsync
  start containerd --config containerd.toml
  start kube-apiserver --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --cert-dir "$shared" \
    --etcd-servers http://127.0.0.1:2379 --endpoint-reconciler-type none --service-cluster-ip-range 127.1.0.0/24 \
    --authorization-mode RBAC --token-auth-file "$shared/users.csv" --kubelet-preferred-address-types Hostname \
    --disable-admission-plugins TaintNodesByCondition \
    --service-account-issuer tests --service-account-{key,signing-key}-file=accounts.key
  start node --eval '
    net.createServer({ allowHalfOpen: true }, (near) => {
      const far = net.connect({ host: "127.0.0.1", port: 6443, noDelay: true, allowHalfOpen: true });
      stream.pipeline(near, far, near, () => {});
    }).listen(process.argv[1]);' "$shared/api.sock"
  await ctr --namespace k8s.io images import "$installed/image.tar"
  await test -s "$shared/apiserver.crt"
  await kubectl get --raw /readyz
  start kubelet --config kubelet.yaml --kubeconfig kubeconfig --node-ip 192.0.2.1
  local alone=(--kubeconfig kubeconfig --leader-elect=false --secure-port 0)
  start kube-scheduler "${alone[@]}"
  start kube-controller-manager "${alone[@]}" --controllers resourcequota
  await kubectl wait node/localhost --for condition=Ready --timeout 5s
  trap - EXIT
  echo ready
}

boot </dev/null 2>&1 &
read -r _ || true
