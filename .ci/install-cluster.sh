#!/usr/bin/env bash
# Installs what e2e/support/runners/cluster.sh needs: Kubernetes and etcd from conda-forge, containerd and runc from Debian,
# and an image for pods. Nothing is installed on the system. Needs micromamba, and apt's lists to be up to date.
# Usage: install-cluster.sh FOLDER
set -euo pipefail
folder=$(realpath -m "${1:?Name the folder to install into.}")
version=1.34.3
[ ! -f "$folder/image.tar" ] || exit 0

[ -x "$folder/conda/bin/kubelet" ] ||
  micromamba create --yes --quiet --prefix "$folder/conda" --override-channels --channel conda-forge \
    etcd kubernetes-{server,node,client}=$version

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
apt-get download -qq containerd runc busybox-static
for package in *.deb; do dpkg --extract "$package" "$folder/debian"; done

# The image has busybox, as the smallest that people use do, and this machine's git, bash and Node. No registry is asked.
mkdir -p files/{bin,etc,home/agent,usr/local/bin}
install -d -m 1777 files/tmp
install "$(find "$folder/debian" -type f -path '*/bin/busybox')" files/bin/
for applet in $(files/bin/busybox --list | grep -vx busybox); do ln -s busybox "files/bin/$applet"; done
install "$(command -v node)" files/usr/local/bin/
(cd / && cp -a --parents usr/bin/{git,env} usr/{lib,share}/git-core "$work/files/")
install /bin/bash files/bin/
libraries=$(ldd files/usr/local/bin/node files/usr/bin/{git,env} files/bin/bash | awk '/\.so/ { print $(NF - 1) }' | grep ^/)
# Claude Code's binary needs the last two.
cp --dereference --parents $(sort -u <<<"$libraries") /usr/lib/*-linux-gnu/lib{rt,util}.so.1 files/
printf '%s\n' root:x:0:0::/root:/bin/sh agent:x:1000:1000::/home/agent:/bin/sh >files/etc/passwd
mkdir files/root
chown 1000:1000 files/home/agent
tar --create --file layer.tar --directory files .

cat >config.json <<JSON
{
  "architecture": "$(dpkg --print-architecture)",
  "os": "linux",
  "config": { "Env": ["PATH=/usr/local/bin:/usr/bin:/bin", "IN_THE_IMAGE=yes"], "Cmd": ["sleep", "1000000"] },
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$(sha256sum <layer.tar | head -c 64)"] }
}
JSON
echo '[{ "Config": "config.json", "RepoTags": ["localhost/vibe-test:1"], "Layers": ["layer.tar"] }]' >manifest.json
tar --create --file "$folder/image.part" manifest.json config.json layer.tar
mv "$folder/image.part" "$folder/image.tar"
