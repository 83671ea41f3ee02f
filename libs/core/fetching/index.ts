export { download, isWebAddress, readSource } from './download.js';
export type { Download, DownloadOptions } from './download.js';
export { FetchFailed } from './errors.js';
export { proxyEnv, proxyFor, useProxies } from './proxy.js';
export { openConnection } from './tunnel.js';
