import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Agent, buildConnector } from 'undici';
import { FetchFailed } from './errors.js';

export { fetch } from 'undici';

const isPublic = (address: string) => ipaddr.process(address).range() === 'unicast';
const refusal = () => new FetchFailed('It leads to a private network.');

/** Checks the very addresses that are connected to, so a name cannot change its answer after the check. */
const publicLookup: LookupFunction = (hostname, options, done) => {
  lookup(hostname, options, (error, found, family) => {
    if (error) return done(error, found);
    const addresses = Array.isArray(found) ? found.map(({ address }) => address) : [found];
    done(addresses.every(isPublic) ? null : refusal(), found, family);
  });
};

const connect = buildConnector({ lookup: publicLookup });

export const anyNetwork = new Agent();

export const publicOnly = new Agent({
  // A numeric host is never looked up.
  connect: (target, done) =>
    isIP(target.hostname) && !isPublic(target.hostname) ? done(refusal(), null) : connect(target, done),
});
