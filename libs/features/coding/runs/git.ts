import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Outage, Refusal } from '#errors';
import type { Author } from '#features/github';
import { proxyEnv } from '#fetching';
import { clip } from '#text';
import { MINUTE_MS } from '#time';

const LARGEST_OUTPUT_MB = 20;
const TIMEOUT_MS = 5 * MINUTE_MS;
const TRANSIENT =
  /Could not resolve|Failed to connect|Couldn't connect|timed out|Connection reset|Empty reply|early EOF|hung up|CONNECT tunnel|after CONNECT|error: (?:429|5\d\d)/i;
/** What git needs to reach GitHub from this machine. */
const INHERITED = ['PATH', 'SSL_CERT_FILE', 'GIT_SSL_CAINFO'];

const FIXED = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_TERMINAL_PROMPT: '0',
  GIT_LITERAL_PATHSPECS: '1',
};

interface Invocation {
  cwd: string;
  signal: AbortSignal;
  env?: Record<string, string>;
}

/** Passes the token in environment variables, so that it appears in neither the process list nor a file. */
export function signedIn(token: string): Record<string, string> {
  const header = `Authorization: Basic ${btoa(`x-access-token:${token}`)}`;
  return { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'http.extraHeader', GIT_CONFIG_VALUE_0: header };
}

export function authoredBy({ name, email }: Author) {
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

/** Runs git with none of the machine's settings. A network fault is an Outage, and any other failure a Refusal. */
export async function git(args: string[], { cwd, signal, env }: Invocation): Promise<Buffer> {
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
  try {
    const limits = { timeout: TIMEOUT_MS, maxBuffer: LARGEST_OUTPUT_MB * 2 ** 20 };
    return (
      await promisify(execFile)('git', args, {
        ...limits,
        cwd,
        signal,
        encoding: 'buffer',
        env: { ...inherited, ...proxyEnv(), ...FIXED, ...env },
      })
    ).stdout;
  } catch (error) {
    signal.throwIfAborted();
    const { code, stderr, killed } = error as { code?: unknown; stderr?: Buffer; killed?: boolean };
    if (code === 'ENOENT') throw new Refusal('git is not installed.', 'unavailable');
    if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
      throw new Refusal(`The change is larger than ${LARGEST_OUTPUT_MB} MB, so it was not pushed.`);
    const said = killed
      ? 'it took too long'
      : clip(
          String(stderr)
            .replace(/^hint:.*\n/gm, '')
            .trim(),
          400,
        );
    throw TRANSIENT.test(said)
      ? new Outage(`git ${args[0]} failed: ${said}`)
      : new Refusal(`git ${args[0]} failed: ${said}`);
  }
}
