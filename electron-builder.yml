appId: dev.vibe.desktop
productName: Vibe
directories:
  output: release
  buildResources: resources/icons
icon: resources/icons/icon.png
artifactName: vibe-${version}-${os}-${arch}.${ext}
publish: null

# Every library is bundled into dist, but for node-pty, Koffi and the sandbox's helpers, whose binaries are copied there.
files:
  - dist
  - "!dist/{start.js,client.js,client-local.js,types}"
asarUnpack:
  - dist/node-pty/**
  - dist/koffi/**
  - dist/sandbox-runtime/**
npmRebuild: false

electronFuses:
  # Agents that are Node programs run on the app's own binary.
  runAsNode: true
  # This fuse also governs NODE_EXTRA_CA_CERTS, which those agents need behind a company's proxy.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  # The app keeps no cookies, and encrypting them would ask for the user's keychain.
  enableCookieEncryption: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  loadBrowserProcessSpecificV8Snapshot: false
  grantFileProtocolExtraPrivileges: false
  # Setting fuses breaks the signature without which Apple silicon won't run a program.
  resetAdHocDarwinSignature: true

linux:
  # `vibe` is the CLI.
  executableName: vibe-desktop
  category: Development
  target: [AppImage, tar.gz]

mac:
  category: public.app-category.developer-tools
  target:
    - target: dmg
      arch: [arm64, x64]

win:
  target: [nsis]
