import pg from 'pg';
import { ConfigError, describeError } from '#errors';

/** One plain connection, outside Prisma's pool. */
export type Connection = pg.Client;

const CONNECT_MS = 10_000;

/** The `application_name` of the fleet's connections. A restore looks for it to see whether a fleet is running. */
const FLEET_APPLICATION = 'zao-fleet';
/** How long to watch a pooler's connections for activity. A running fleet queries at least twice a second. */
const WATCH_SECONDS = 2;

/** The URL with `sslmode` as libpq reads it. By default, pg takes every mode for `verify-full`. */
function withLibpqModes(address: string): string {
  const url = URL.parse(address);
  const mode = url?.searchParams.get('sslmode');
  if (!url || !mode) return address;
  const query = url.searchParams;
  if (query.get('sslrootcert') === 'system') {
    query.delete('sslrootcert');
    query.set('sslmode', 'verify-full');
  } else if (mode === 'verify-ca' && !query.has('sslrootcert')) query.set('sslmode', 'verify-full');
  // libpq has no `no-verify` mode; only pg does.
  if (mode !== 'no-verify') query.set('uselibpqcompat', 'true');
  return url.href;
}

const configOf = (url: string) => ({ connectionString: withLibpqModes(url), connectionTimeoutMillis: CONNECT_MS });

/** Whether the client talks to Postgres itself. A pooler reports a made-up process id when a client connects. */
async function isDirect(client: pg.ClientBase, settings = ''): Promise<boolean> {
  const query = { text: `${settings} SELECT pg_backend_pid() AS pid`, query_timeout: CONNECT_MS };
  const last = [await client.query<{ pid: number }>(query)].flat().at(-1);
  return last?.rows[0]?.pid === (client as { processID?: number }).processID;
}

/**
 * Prisma's adapter assumes that times are in UTC, whatever the server's zone. PgBouncer refuses these settings as
 * start-up options, but if a client sets the zone and date style with SET, it applies them to each server connection
 * that the client gets.
 */
const SESSION = `SET TimeZone = 'UTC'; SET DateStyle = ISO; SET jit = off;`;

/** The fleet's connections. */
export class Pool extends pg.Pool {
  /** Behind a pooler, the next statement may run on a server connection that has not prepared it. */
  canPrepare = false;

  constructor(url: string, max: number) {
    super({
      ...configOf(url),
      application_name: FLEET_APPLICATION,
      max,
      // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it, though its types do not say so.
      onConnect: async (client) => {
        this.canPrepare = await isDirect(client, SESSION);
      },
    });
    // An idle connection that breaks is simply replaced.
    this.on('error', () => undefined);
  }
}

/** What went wrong and what to do, by the error's code and message. PgBouncer has one code for all its refusals. */
const FAILURES: [RegExp, string, string][] = [
  [/^(?:ENOENT|EACCES|EISDIR) (?!connect)/, 'A certificate file cannot be read', 'Correct its path in DATABASE_URL.'],
  [/ALTNAME/, "Postgres's certificate is for another host", 'Use a host name that it lists in DATABASE_URL.'],
  [
    /client certificate|certificate (?:required|authentication)|alert (?:bad certificate|unknown ca)/i,
    "Postgres wants a client's certificate that it trusts",
    'Set sslcert and sslkey in DATABASE_URL.',
  ],
  [
    /certificate/i,
    "Postgres's certificate is not trusted",
    "Set sslrootcert in DATABASE_URL to the file of your provider's certificate authority.",
  ],
  [/does not support SSL/, 'Postgres does not offer TLS', 'Switch it on there, or remove sslmode from DATABASE_URL.'],
  [
    /SSL required|no encryption|insecure/i,
    'Postgres refuses a connection without TLS',
    'Add ?sslmode=require to DATABASE_URL.',
  ],
  [/^ERR_(?:O?SSL|TLS)/, 'TLS with Postgres failed', 'Check sslmode and the certificate files in DATABASE_URL.'],
  [
    /^28P01|password|authentication failed|no such user/i,
    'Postgres refuses the user or the password',
    'Correct them in DATABASE_URL, where a character such as @ is written %40.',
  ],
  [/^3D000|no such database/, 'Postgres has no such database', 'Create it, or correct DATABASE_URL.'],
];

function explain(error: unknown): ConfigError {
  const { code = '' } = error as { code?: string };
  const reason = describeError(error instanceof AggregateError ? error.errors[0] : error);
  const known = FAILURES.find(([sign]) => sign.test(`${code} ${reason}`));
  if (known) return new ConfigError(`${known[1]} (${reason}). ${known[2]}`);
  if (error instanceof pg.DatabaseError) return new ConfigError(`Postgres refuses the connection (${reason}).`);
  return new ConfigError(`Postgres does not answer (${reason}). Start it, or correct DATABASE_URL.`);
}

/** One connection, or a ConfigError that says why there is none. */
export async function connect(url: string): Promise<pg.Client> {
  let client: pg.Client | undefined;
  try {
    // Ignore the connection's error event: the running statement fails too, and that is the error to report.
    client = new pg.Client(configOf(url)).on('error', () => undefined);
    await client.connect();
    await isDirect(client, SESSION);
    return client;
  } catch (error) {
    void client?.end();
    throw explain(error);
  }
}

/** Whether a fleet is running on the client's database. */
export async function isFleetConnected(client: pg.Client): Promise<boolean> {
  // A pooler keeps idle server connections under their last client's name, so behind one, only recent activity counts.
  const direct = await isDirect(client);
  if (!direct) await client.query('SELECT pg_sleep($1)', [WATCH_SECONDS]);
  const { rows } = await client.query(
    `SELECT FROM pg_stat_activity
     WHERE datname = current_database() AND application_name = $1 AND pid <> pg_backend_pid()
       AND ($2 OR state <> 'idle' OR state_change > clock_timestamp() - make_interval(secs => $3))`,
    [FLEET_APPLICATION, direct, WATCH_SECONDS],
  );
  return rows.length > 0;
}
