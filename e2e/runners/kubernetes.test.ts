// What only the Kubernetes runner does. Each world's user has exactly the Role that Vibe ships.
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, relative } from "node:path";
import { text } from "node:stream/consumers";
import type { V1ResourceQuota } from "@kubernetes/client-node";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import type { KubernetesConfig } from "../../engine/contract/runners.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { Timeline } from "../../engine/contract/timeline/timeline.ts";
import { TIMED_OUT, within } from "../../engine/system/wakeup.ts";
import { kubernetesRunner } from "../../engine/workspace/runners/kubernetes/index.ts";
import { RemoteShell } from "../../engine/workspace/runners/remote-shell.ts";
import type { PlaceRequest } from "../../engine/workspace/runners/runner.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { asAdmin, clusterRunner, IMAGE, podSeeing } from "../support/runners/cluster.ts";
import { worldOn } from "../support/runners/index.ts";
import { fetchText, openShell, serveRun, SITE } from "../support/services.ts";
import { suite } from "../support/suite.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

/** VIBE_TEST_QUOTA=20/8 starts 20 runs under a quota of 8 pods. */
const [RUNS, QUOTA] = (process.env.VIBE_TEST_QUOTA ?? "3/1").split("/").map(Number) as [number, number];
const NEVER = new AbortController().signal;

function runnerIn({ env }: World, config: Partial<KubernetesConfig> = {}) {
  return kubernetesRunner({ image: IMAGE, pod: podSeeing([]), ...config }, { env, programs: dirname(BUILT_CLI) });
}

function newRequest(): PlaceRequest {
  return { run: "1a", uuid: randomUUID(), project: "0123456789abcdef", tell: () => {}, signal: NEVER };
}

async function problemsOf(world: World, config: Partial<KubernetesConfig> = {}): Promise<string> {
  return (await runnerIn(world, config).test(NEVER)).flatMap(({ ok, text: words }) => (ok ? [] : words)).join("\n");
}

function notesOf(world: World, run = "1a"): string[] {
  const timeline = new Timeline("cli");
  const rows = world.log(run).envelopes.flatMap((envelope) => timeline.add(envelope));
  return rows.flatMap((row) => (row.type === "note" ? row.text : []));
}

suite("in a Kubernetes cluster", clusterRunner.whyNot, () => {
  test("a run has a pod while it works, and at its gate only for a shell or a server", async () => {
    const { world, runner } = await worldOn(clusterRunner, {
      files: { ...SITE.files, ".gitignore": "built\n" },
      config: { ...SITE.config, setup: ["hostname > built"] },
      script: { turns: [[{ shell: "env > env.txt; ls /var/run/secrets > secrets.txt; true" }, { wait: "seen" }]] },
    });
    world.env.MY_SECRET = "stays-at-home";
    runner.configure({ pod: podSeeing(runner.seen, { resources: { requests: { memory: "20Mi" } } }) });
    const user = await userOf(world);
    const { uuid } = await user.call("create", { prompt: "Do it" });
    await world.agent.reached("seen");

    const [pod, ...others] = await runner.pods();
    expect(others).toEqual([]);
    expect(pod!.metadata!.labels).toEqual({
      "app.kubernetes.io/managed-by": "vibe",
      "vibe/project": expect.stringMatching(/^[0-9a-f]{16}$/),
      "vibe/run": "1a",
      "vibe/uuid": uuid,
    });
    expect(pod!.spec).toMatchObject({
      activeDeadlineSeconds: 86_400,
      automountServiceAccountToken: false,
      containers: [{ image: IMAGE, imagePullPolicy: "Never", resources: { requests: { memory: "20Mi" } } }],
    });
    expect(pod!.spec!.containers[0]!.env).toBeUndefined();
    expect(world.log().state.place.where).toBe(`in the pod ${pod!.metadata!.name}`);
    world.agent.signal("seen");
    await world.log().gate();
    await expect.poll(runner.places).toEqual([]);
    expect(world.worktree().read("secrets.txt")).toBe("");
    expect(world.worktree().read("env.txt")).toContain("IN_THE_IMAGE=yes");
    expect(world.worktree().read("env.txt") + JSON.stringify(pod)).not.toContain("stays-at-home");

    const { url } = await serveRun(world, user.host);
    const [second] = await runner.places();
    expect(second).not.toBe(pod!.metadata!.name);
    expect(await fetchText(`${url}/built`)).toBe(`${second}\n`);

    const shell = await openShell(user.host);
    await user.call("stopDev", { run: "1a" });
    await user.call("resizeShell", { shell: shell.shell, columns: 111, rows: 33 });
    await shell.type(`until [ "$(stty size)" = "33 111" ]; do sleep 0.1; done; echo resized-$((1+1))\r`);
    await shell.shows("resized-2");
    expect(await runner.places()).toEqual([second]);
    await shell.type("exit\r");
    await expect.poll(runner.places).toEqual([]);
  });

  test("streams have back-pressure and end, orphans are reaped, and only the run's own pod is used and removed", async () => {
    const { world, runner: cluster } = await worldOn(clusterRunner);
    const runner = runnerIn(world);
    const request = newRequest();
    const labels = { "app.kubernetes.io/managed-by": "vibe", "vibe/run": "1a", "vibe/uuid": request.uuid };
    const strangers = {
      "of-a-copy": { ...labels, "vibe/project": "ffffffffffffffff" },
      "of-another-run": { ...labels, "vibe/project": request.project, "vibe/uuid": randomUUID() },
      "vibe-1a-alike": {},
    };
    const spec = { schedulingGates: [{ name: "never" }], containers: [{ name: "vibe", image: IMAGE }] };
    for (const [name, theirs] of Object.entries(strangers))
      await asAdmin("POST", `${cluster.path}/pods`, { metadata: { name, labels: theirs }, spec });
    expect(await runner.reenter(request)).toBeUndefined();
    const link = await runner.enter(request);
    onTestFinished(() => link.close());
    const ask = (script: string) => text(new RemoteShell(link.shell(), script).stdout);

    // While nobody reads, the writer comes to a stop. The cluster's own buffers take some tens of megabytes.
    const echo = new RemoteShell(link.shell(), "cat; exit 7");
    const [block, sent, received] = [randomBytes(1024 * 1024), createHash("sha256"), createHash("sha256")];
    let blocks = 0;
    do {
      expect(++blocks).toBeLessThan(300);
      sent.update(block);
    } while ((await within(1500, new Promise((resolve) => echo.stdin.write(block, resolve)))) !== TIMED_OUT);
    let bytes = 0;
    for await (const chunk of echo.stdout) {
      received.update(chunk);
      if ((bytes += chunk.length) === blocks * block.length) echo.stdin.end();
    }
    expect(received.digest("hex")).toBe(sent.digest("hex"));
    expect(await echo.code).toBe(7);

    // The cluster drops what is on its way when a program ends and more is written to it, unless it waits for its reader.
    for (const readsInput of [false, true]) {
      const flood = new RemoteShell(link.shell(), "head -c 30000000 /dev/zero", { readsInput });
      bytes = 0;
      for await (const chunk of flood.stdout) {
        bytes += await sleep(1, chunk.length);
        flood.stdin.write("unread\n");
      }
      expect([bytes, await flood.code]).toEqual([30_000_000, 0]);
    }

    const orphan = (await ask("sh -c 'sleep 0.2 >/dev/null 2>&1 & echo $!'")).trim();
    expect(orphan).toMatch(/^\d+$/);
    await expect.poll(() => ask(`[ -e /proc/${orphan} ] || echo reaped`)).toBe("reaped\n");
    expect(await text(link.connect(4321))).toBe("");
    const serve = "net.createServer((socket) => socket.pipe(socket)).listen(4321, () => console.log())";
    await once(new RemoteShell(link.shell(), `node --eval '${serve}'`).stdout, "data");
    expect(await text(link.connect(4321).end("echoed"))).toBe("echoed");

    expect((await runner.reenter(request))!.where).toBe(link.where);
    await runner.remove(request);
    await runner.remove(request);
    expect(await runner.reenter(request)).toBeUndefined();
    await expect.poll(cluster.places).toEqual(Object.keys(strangers));
  });

  test("a pod that is past its deadline is gone, and the next replaces it", async () => {
    const { world, runner: cluster } = await worldOn(clusterRunner);
    const runner = runnerIn(world);
    const request = newRequest();
    await runner.enter(request);
    const [first] = await cluster.places();

    await asAdmin("PATCH", `${cluster.path}/pods/${first}`, { spec: { activeDeadlineSeconds: 1 } });

    await expect.poll(() => runner.reenter(request)).toBeUndefined();
    const { where } = await runner.enter(request);
    expect(where).not.toContain(first);
    await expect.poll(cluster.places).toEqual([where.split(" ").at(-1)]);
  });

  test("a pod that is deleted in a turn is said to be, and a cut connection is not", async () => {
    const { world, runner } = await worldOn(clusterRunner, {
      script: { turns: [[{ wait: "cut" }], [{ wait: "gone" }]] },
    });
    const user = await userOf(world);
    await user.call("create", { prompt: "Do it" });
    await world.agent.reached("cut");
    runner.cut();
    expect((await world.log().status("paused")).reason).toContain("lost its connection");
    await user.call("resume", { run: "1a" });
    await world.agent.reached("gone");
    const [pod] = await runner.places();

    await runner.destroy();

    expect(await world.log().status("paused")).toMatchObject({
      reason_code: "runner_lost",
      reason: expect.stringContaining(`The pod ${pod} is gone: it was deleted. Resume to go on in a new one`),
    });
  });

  test("a pod that is larger than the whole quota doesn't wait for room", async () => {
    const { world, runner } = await worldOn(clusterRunner);
    const quotas = `${runner.path}/resourcequotas`;
    await asAdmin("POST", quotas, { metadata: { name: "small" }, spec: { hard: { "requests.memory": "1G" } } });
    await expect
      .poll(async () => (await asAdmin<V1ResourceQuota>("GET", `${quotas}/small`)).status?.used)
      .toBeDefined();
    const pod = podSeeing(runner.seen, { resources: { requests: { memory: "1Gi" } } });
    runner.configure({ pod });

    expect(await world.user.run()).toMatchObject({
      reason_code: "runner_failed",
      reason: expect.stringMatching(/larger than the whole quota.*limited: requests\.memory=1G\. Ask for less/),
    });
    expect(await problemsOf(world, { pod })).toContain("larger than the whole quota");
  });

  test("a pending pod shows the cluster's reason once, and is waited for or cancelled", async () => {
    const { world, runner } = await worldOn(clusterRunner);
    const nodeSelector = { [runner.namespace]: "yes" };
    const user = await userOf(world);
    runner.configure({ pod: { ...podSeeing(runner.seen), nodeSelector } });
    await user.call("create", { prompt: "Do it" });
    await world.log().event("place_awaited");
    const volumes = [{ name: "vibe", emptyDir: null, configMap: { name: "absent" } }];
    runner.configure({ pod: { ...podSeeing([]), volumes } });
    await user.call("create", { prompt: "Do it" });

    expect((await world.log("2a").event("place_awaited")).reason).toContain('configmap "absent" not found');
    expect(world.log().state).toMatchObject({
      status: "running",
      place: { waiting: expect.stringContaining("didn't match Pod's node affinity/selector") },
    });

    await user.cancel("2a");
    runner.state.isDown = true;
    runner.cut();
    // More than the tries of one request.
    await expect.poll(() => runner.state.refused).toBeGreaterThan(3);
    runner.state.isDown = false;
    await expect.poll(runner.places).toEqual([expect.stringMatching(/^vibe-1a-/)]);
    await asAdmin("PATCH", "/api/v1/nodes/localhost", { metadata: { labels: nodeSelector } });

    await world.log().gate();
    expect(world.log().all("place_awaited")).toMatchObject([{ reason: expect.stringContaining("0/1 nodes") }]);
  });

  test("cancelling a killed host's run removes its pod, whether that is pending or has edits", async () => {
    const { world, runner } = await worldOn(clusterRunner, {
      script: { turns: [[{ shell: "echo edit > edit" }, { wait: "killed" }]] },
    });
    const working = world.start("run", "Do it");
    await world.agent.reached("killed");
    await working.stop("SIGKILL");
    runner.configure({ pod: { ...podSeeing([]), nodeSelector: { absent: "yes" } } });
    const waiting = world.start("run", "Do it");
    await world.log("2a").event("place_awaited");
    await waiting.stop("SIGKILL");
    expect(await runner.places()).toHaveLength(2);

    for (const run of ["1a", "2a"]) await world.user.cancel(run);

    await expect.poll(runner.places).toEqual([]);
    expect(world.worktree().read("edit")).toBe("edit\n");
  });

  test("a user with no home folder and a read-only root gets folders to write", async () => {
    const { world } = await worldOn(clusterRunner);
    const securityContext = { runAsUser: 1234, readOnlyRootFilesystem: true };
    const link = await runnerIn(world, { pod: podSeeing([], { securityContext }) }).enter(newRequest());
    onTestFinished(() => link.close());

    const shell = new RemoteShell(link.shell(), "id -u && mkdir ~/.agent && mktemp");

    expect(await text(shell.stdout)).toMatch(/^1234\n\/vibe\/tmp\/.+\n$/);
  });

  test("what waiting can't mend pauses the run with its cause, and leaves no pod", async () => {
    const { world, runner } = await worldOn(clusterRunner);
    runner.configure({ image: "localhost/missing:1" });
    expect(await world.user.run()).toMatchObject({
      reason_code: "runner_failed",
      reason: expect.stringMatching(/can't pull an image.*"localhost\/missing:1" is not present.*runner's "image"/),
    });
    await expect.poll(runner.places).toEqual([]);
    expect(await problemsOf(world)).toBe("");

    async function expectFailure(config: Partial<KubernetesConfig>, reason: RegExp, finding = reason) {
      runner.configure(config);
      expect(await world.user.resume()).toMatchObject({
        reason_code: "runner_failed",
        reason: expect.stringMatching(reason),
      });
      expect(await problemsOf(world, config)).toMatch(finding);
    }
    await expectFailure({ context: "other" }, /no context "other".*: test\.$/);
    await expectFailure({ pod: { nodeSelecter: {} } }, /unknown field "spec.nodeSelecter".*runner's "pod"/);
    await expectFailure({ namespace: "default" }, /cannot list resource "pods".*role\.yaml/, /may not: create pods, /);
    runner.signIn({ token: runner.tokens.admin });
    await expectFailure({ namespace: "nowhere" }, /no namespace "nowhere"/);
    runner.signIn({ token: "expired" });
    await expectFailure({}, /doesn't accept the credentials of the context "test"/);
    runner.state.isDown = true;
    await expectFailure({}, /cluster at https:\/\/127\.0\.0\.1:\d+ can't be reached/);
    world.env.KUBECONFIG = world.home.file("none");
    await expectFailure({}, /no kubeconfig at .*none/);

    delete world.env.KUBECONFIG;
    runner.state.isDown = false;
    runner.signIn({ token: runner.tokens.developer });
    expect((await world.user.resume()).status).toBe("waiting");
  });

  test("the runner's test asks for each right of the Role, and names one that is missing", async () => {
    const { world, runner } = await worldOn(clusterRunner);
    const role = `${runner.rbacPath}/roles/vibe`;
    const { rules } = await asAdmin<{ rules: { resources: string[]; verbs: string[] }[] }>("GET", role);
    const rights = rules.flatMap(({ resources, verbs }) =>
      resources.flatMap((resource) => verbs.map((verb) => ({ apiGroups: [""], resources: [resource], verbs: [verb] }))),
    );

    for (const right of rights) {
      await asAdmin("PATCH", role, { rules: rights.filter((other) => other !== right) });
      await expect.poll(() => problemsOf(world)).toContain(`you may not: ${right.verbs[0]} ${right.resources[0]}.`);
    }
  });

  test("a kubeconfig is read as people save it, and a shell finds it too", async () => {
    const { world, runner } = await worldOn(clusterRunner);
    const { clusters } = JSON.parse(world.home.read(".kube/config"));
    const yaml = `\uFEFFcurrent-context: test
clusters: ${JSON.stringify(clusters)}
contexts:
  - { name: half-made, context: { cluster: "", user: "" } }
  - { name: test, context: { cluster: test, user: test, namespace: ${runner.namespace} } }
users:
  - { name: other, user: {} }
  - { name: test, user: { tokenFile: token } }
`.replaceAll("\n", "\r\n");
    world.project.write({ "kube/token": `${runner.tokens.developer}\n` });
    for (const encoding of ["utf16le", "utf8"] as const) {
      writeFileSync((world.env.KUBECONFIG = world.project.file("kube/config")), yaml, encoding);
      expect(await problemsOf(world)).toBe("");
    }

    world.env.KUBECONFIG = relative(process.cwd(), world.project.file("kube/config"));
    const link = await runnerIn(world).enter(newRequest());
    await new RemoteShell(link.shell(), "echo 'exit 7' >/vibe/script").code;
    const { command, args, env } = link.terminal("/vibe/script");
    const elsewhere = world.folder("a/folder/that/is/deeper").path;
    expect((await world.spawn(command, args, { env, cwd: elsewhere }).ended).exitCode).toBe(7);
  });

  test("a credential plugin runs in the user's environment, and again only once its token is refused", async () => {
    const { world, runner } = await worldOn(clusterRunner);
    const exec = {
      apiVersion: "client.authentication.k8s.io/v1",
      command: "cloud-login",
      args: [world.home.file("token")],
      env: [{ name: "REGION", value: "north" }],
      installHint: "Get it from your cloud.",
    };
    runner.signIn({ exec });
    expect(await problemsOf(world)).toMatch(/^cloud-login, .* was not found\. Get it from your cloud\.$/);
    world.bin.write({
      "cloud-login": `#!/bin/sh
        [ -e "$1" ] || { echo "Your session has ended" >&2; exit 1; }
        echo "$REGION $KUBERNETES_EXEC_INFO" >> "$HOME/logins"
        echo '{ "status": { "token": "'$(cat "$1")'" } }'`,
    });
    expect(await problemsOf(world)).toContain("failed (Your session has ended)");
    world.home.write({ token: "expired" });
    expect(await problemsOf(world)).toContain("doesn't accept the credentials");

    world.home.write({ token: runner.tokens.developer, logins: "" });

    expect(await problemsOf(world)).toBe("");
    expect(await problemsOf(world)).toBe("");
    expect(world.home.read("logins")).toMatch(/^north \{.*"interactive":false.*\}\n$/);
  });

  test(`${RUNS} runs at once all land under a quota of ${QUOTA}`, { timeout: 60_000 * (RUNS + 1) }, async () => {
    const { world, runner } = await worldOn(clusterRunner, {
      config: { checks: ["test -s $VIBE_RUN.txt"] },
      script: { turns: [[{ wait: "full" }, { write: "{run}.txt", text: "done\n" }]] },
    });
    world.data.write({
      "config.json": { ...JSON.parse(world.data.read("config.json")), notify: 'echo >> "$HOME/told"' },
    });
    const quotas = `${runner.path}/resourcequotas`;
    await asAdmin("POST", quotas, { metadata: { name: "few" }, spec: { hard: { pods: QUOTA } } });
    await expect
      .poll(async () => (await asAdmin<V1ResourceQuota>("GET", `${quotas}/few`)).status?.used)
      .toEqual({ pods: "0" });
    const user = await userOf(world);
    user.host.keepWatch();
    const ids = Array.from({ length: RUNS }, (_, index) => `${index + 1}a`);
    const states = () => ids.map((id) => world.log(id).state);
    const patiently = { timeout: 60_000 * RUNS, interval: 500 };

    await Promise.all(ids.map(() => user.call("create", { prompt: "Do it", gates: [] })));

    const hasTriedTwice = (id: string) => world.log(id).all("paused").length > 1;
    const findWaiting = () => states().find(({ id, status }) => status === "paused" && hasTriedTwice(id));
    let waiting = findWaiting();
    await expect.poll(() => (waiting = findWaiting()), patiently).toBeDefined();
    expect(waiting).toMatchObject({
      reason_code: "runner_full",
      reason: expect.stringContaining(`exceeded quota: few, requested: pods=1, used: pods=${QUOTA}`),
    });
    expect(describeStatus(waiting!)).toBe("Waiting for room");
    expect(notesOf(world, waiting!.id)).toEqual(["Waits for room"]);
    expect(await runner.places()).toHaveLength(QUOTA);
    expect(world.home.has("told")).toBe(false);

    world.agent.signal("full");

    const hasStopped = (run: Run) => !isWorking(run) && run.reason_code !== "runner_full";
    await expect.poll(() => states().every(hasStopped), patiently).toBe(true);
    expect(states().map(({ outcome, reason }) => outcome ?? reason)).toEqual(ids.map(() => "merged"));
    expect(ids.map((id) => world.project.read(`${id}.txt`))).toEqual(ids.map(() => "done\n"));
    await expect.poll(runner.places).toEqual([]);
    await expect.poll(() => world.home.read("told")).toBe("\n".repeat(RUNS));
  });
});

test("a cluster that can't end a program's input is said to be too old", async () => {
  const world = createWorld();
  const request = newRequest();
  const server = createServer(({ url }, response) => {
    const selector = new URL(url!, "http://127.0.0.1").searchParams.get("labelSelector") ?? "";
    const metadata = { name: "old", labels: Object.fromEntries(selector.split(",").map((pair) => pair.split("="))) };
    const pod = { metadata, status: { containerStatuses: [{ name: "vibe", state: { running: {} } }] } };
    response.end(JSON.stringify(selector ? { items: [pod] } : { major: "1", minor: "29+", gitVersion: "v1.29.4" }));
  }).listen(0, "127.0.0.1");
  new WebSocketServer({ server, handleProtocols: () => "v4.channel.k8s.io" });
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const cluster = {
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    "insecure-skip-tls-verify": true,
  };
  world.home.write({
    empty: "",
    first: { "current-context": "old", contexts: [{ name: "old", context: { cluster: "old" } }] },
    second: { "current-context": "other", clusters: [{ name: "old", cluster }] },
  });
  world.env.KUBECONFIG = ["missing", "empty", "first", "second"].map((name) => world.home.file(name)).join(":");

  expect(await problemsOf(world)).toMatch(/v1\.29\.4.*needs Kubernetes 1\.30 or later/);
  const link = await runnerIn(world).enter(request);
  expect(await text(link.shell().stderr)).toContain("needs Kubernetes 1.30 or later");
});
