import { spawn } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import type { Exchange } from '../fake-server.js';
import { GIT_ENV } from './bare-repo.js';

/** Serves a fetch or a push through git's own CGI program. */
export async function serveGit(root: string, { request, response, url, body }: Exchange): Promise<void> {
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'octocat',
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      HTTP_GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
    },
  });
  backend.stdin.on('error', () => undefined).end(body);
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const lines = output.subarray(0, end).toString().split('\r\n');
  const { Status: status = '200', ...headers } = Object.fromEntries(
    lines.map((line) => line.split(': ') as [string, string]),
  );
  response.writeHead(Number.parseInt(status), headers).end(output.subarray(end + 4));
}
