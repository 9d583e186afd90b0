// The calls to Windows that Node lacks, through Koffi. Every structure is a plain buffer, which `records.ts` reads.
import type { load } from "koffi";

const ACCESS = { terminate: 0x1, readMemory: 0x10, setQuota: 0x100, query: 0x1000 };
const TOKEN_QUERY = 0x8;
/** The classes of information that are asked for or set. */
const CLASS = { processes: 5, basics: 0, tokenUser: 1, jobPids: 3, jobLimits: 9 };
const LENGTH_MISMATCH = 0xc0000004;
const KILL_ON_JOB_CLOSE = 0x2000;
const OWN_PROCESS = -1;
/** The way from a process to its command line and environment. */
const OFFSET = { peb: 0x8, parameters: 0x20, lineBytes: 0x70, line: 0x78, environment: 0x80 };
const PAGE_BYTES = 4096n;
const MOST_ENVIRONMENT_PAGES = 256;
const MOST_JOB_PIDS = 8192;

const SIGNATURES = {
  kernel32: {
    OpenProcess: "intptr_t, uint32_t, int, uint32_t",
    CloseHandle: "int, intptr_t",
    GetProcessTimes: "int, intptr_t, void *, void *, void *, void *",
    TerminateProcess: "int, intptr_t, uint32_t",
    ReadProcessMemory: "int, intptr_t, uint64_t, void *, size_t, void *",
    CreateJobObjectW: "intptr_t, void *, void *",
    SetInformationJobObject: "int, intptr_t, int, void *, uint32_t",
    QueryInformationJobObject: "int, intptr_t, int, void *, uint32_t, void *",
    AssignProcessToJobObject: "int, intptr_t, intptr_t",
  },
  advapi32: {
    OpenProcessToken: "int, intptr_t, uint32_t, void *",
    GetTokenInformation: "int, intptr_t, int, void *, uint32_t, void *",
  },
  ntdll: {
    NtQuerySystemInformation: "uint32_t, int, void *, uint32_t, void *",
    NtQueryInformationProcess: "uint32_t, intptr_t, int, void *, uint32_t, void *",
  },
};

type Libraries = typeof SIGNATURES;
type Name = { [Library in keyof Libraries]: keyof Libraries[Library] }[keyof Libraries];
type Calls = Record<Name, (...args: (number | bigint | Buffer | null)[]) => number>;

let calls: Calls | undefined;
let ownUser: Buffer | undefined;

function api(): Calls {
  if (calls) return calls;
  // The build copies the binaries to where `imports` in package.json says.
  const require = process.getBuiltinModule("module").createRequire(import.meta.url);
  const koffi = require(`#koffi/win32_${process.arch}`) as { load: typeof load };
  const bound = Object.entries(SIGNATURES).flatMap(([file, signatures]) => {
    const library = koffi.load(`${file}.dll`);
    return Object.entries(signatures).map(([name, signature]) => {
      const [result = "", ...parameters] = signature.split(", ");
      return [name, library.func(name, result, parameters)];
    });
  });
  return (calls = Object.fromEntries(bound) as Calls);
}

/** Undefined if the process is gone, or is closed to this one. */
function withProcess<Result>(pid: number, access: number, work: (handle: number) => Result): Result | undefined {
  const handle = api().OpenProcess(access, 0, pid);
  if (!handle) return undefined;
  try {
    return work(handle);
  } finally {
    api().CloseHandle(handle);
  }
}

/** A chain of SYSTEM_PROCESS_INFORMATION. */
export function queryProcesses(): Buffer {
  for (let bytes = 2 ** 20; ; bytes *= 2) {
    const chain = Buffer.alloc(bytes);
    const status = api().NtQuerySystemInformation(CLASS.processes, chain, bytes, Buffer.alloc(4));
    if (status === 0) return chain;
    if (status !== LENGTH_MISMATCH) throw new Error(`Windows did not list its processes (0x${status.toString(16)}).`);
  }
}

/** Only if it is still the process that started then. The open handle keeps its pid from being reused meanwhile. */
export function terminate(pid: number, started: string): void {
  withProcess(pid, ACCESS.terminate | ACCESS.query, (handle) => {
    const [created, unused] = [Buffer.alloc(8), Buffer.alloc(8)];
    api().GetProcessTimes(handle, created, unused, unused, unused);
    if (String(created.readBigInt64LE()) === started) api().TerminateProcess(handle, 1);
  });
}

export function commandLineOf(pid: number): string {
  return fromParameters(pid, (handle, parameters) => {
    const line = readMemory(handle, parameters.readBigUInt64LE(OFFSET.line), parameters.readUInt16LE(OFFSET.lineBytes));
    return line?.toString("utf16le");
  });
}

export function environmentOf(pid: number): string {
  return fromParameters(pid, (handle, parameters) => {
    let address = parameters.readBigUInt64LE(OFFSET.environment);
    let block = "";
    // A page at a time, since a read that goes past the last one fails as a whole.
    for (let pages = 0; pages < MOST_ENVIRONMENT_PAGES && !block.includes("\0\0"); pages += 1) {
      const bytes = PAGE_BYTES - (address % PAGE_BYTES);
      const page = readMemory(handle, address, Number(bytes));
      if (!page) break;
      block += page.toString("utf16le");
      address += bytes;
    }
    return block;
  });
}

/** Empty for another user's process, which is never opened for reading, even by an administrator. */
function fromParameters(pid: number, read: (handle: number, parameters: Buffer) => string | undefined): string {
  ownUser ??= userOf(OWN_PROCESS);
  if (!ownUser || !withProcess(pid, ACCESS.query, userOf)?.equals(ownUser)) return "";
  const text = withProcess(pid, ACCESS.query | ACCESS.readMemory, (handle) => {
    const basics = Buffer.alloc(48);
    if (api().NtQueryInformationProcess(handle, CLASS.basics, basics, basics.length, null) !== 0) return undefined;
    const pointer = readMemory(handle, basics.readBigUInt64LE(OFFSET.peb) + BigInt(OFFSET.parameters), 8);
    const parameters = pointer && readMemory(handle, pointer.readBigUInt64LE(), OFFSET.environment + 8);
    return parameters && read(handle, parameters);
  });
  return text ?? "";
}

/** The bytes of the user's SID. */
function userOf(handle: number): Buffer | undefined {
  const [token, user, length] = [Buffer.alloc(8), Buffer.alloc(256), Buffer.alloc(4)];
  if (!api().OpenProcessToken(handle, TOKEN_QUERY, token)) return undefined;
  const isRead = api().GetTokenInformation(token.readBigInt64LE(), CLASS.tokenUser, user, user.length, length);
  api().CloseHandle(token.readBigInt64LE());
  // It follows a pointer to it and its attributes.
  return isRead ? user.subarray(16, length.readUInt32LE()) : undefined;
}

function readMemory(handle: number, address: bigint, bytes: number): Buffer | undefined {
  const buffer = Buffer.alloc(bytes);
  return api().ReadProcessMemory(handle, address, buffer, bytes, null) ? buffer : undefined;
}

/** A job object that holds a process and all that it starts. Windows ends them when the job is closed, or this process ends. */
export class Job {
  #handle = api().CreateJobObjectW(null, null);

  constructor(pid: number) {
    // A JOBOBJECT_EXTENDED_LIMIT_INFORMATION.
    const limits = Buffer.alloc(144);
    limits.writeUInt32LE(KILL_ON_JOB_CLOSE, 16);
    api().SetInformationJobObject(this.#handle, CLASS.jobLimits, limits, limits.length);
    withProcess(pid, ACCESS.setQuota | ACCESS.terminate, (child) =>
      api().AssignProcessToJobObject(this.#handle, child),
    );
  }

  /** A JOBOBJECT_BASIC_PROCESS_ID_LIST. */
  queryPids(): Buffer {
    const list = Buffer.alloc(8 + 8 * MOST_JOB_PIDS);
    // With no handle, Windows would answer for the job that this process is in.
    if (this.#handle) api().QueryInformationJobObject(this.#handle, CLASS.jobPids, list, list.length, null);
    return list;
  }

  close(): void {
    if (this.#handle) api().CloseHandle(this.#handle);
    this.#handle = 0;
  }
}

/** Loading takes some milliseconds, which must not pass between a child's start and its job's. */
export function loadCalls(): void {
  api();
}
