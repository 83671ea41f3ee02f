import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { Bots } from '#bots';
import { RedisLink } from '#bus';
import { PRESET } from '#catalog';
import { Preset, Settings } from '#config';
import { Db } from '#db';
import { FarcasterSkill } from '#features/farcaster';
import { KnowledgeSettings } from '#features/knowledge';
import { ResearchSettings } from '#features/research';
import { FleetModule } from './fleet.module.js';

/** What the assembled fleet calls things. No server is reached. */
async function namesWith(preset: Preset) {
  const settings = new Settings({ FLEET_HOME: '/nonexistent' });
  const module = FleetModule.on(settings, { databaseUrl: '', redisUrl: '' }, preset);
  const fleet = await NestFactory.createApplicationContext(module, { logger: false, abortOnError: false });
  fleet.get(RedisLink).close();
  await fleet.get(Db).close();
  return {
    concierge: fleet.get(Bots).conciergeName,
    researchBot: fleet.get(ResearchSettings).botName,
    firstBot: fleet.get(Bots).messengers[0].name,
    account: fleet.get(FarcasterSkill).options.parse({}).account,
    via: fleet.get(KnowledgeSettings).preset.submittedVia,
  };
}

test("the catalog's preset gives the fleet The ZAO's names", async () => {
  expect(await namesWith(PRESET)).toEqual({
    concierge: 'zoe',
    researchBot: 'research',
    firstBot: 'zoe',
    account: 'zao',
    via: 'ZABAL Gamez',
  });
});

test('without a preset the names are neutral, and the first bot does the research', async () => {
  const names = await namesWith(new Preset());
  expect(names).toMatchObject({ concierge: 'concierge', account: 'main', via: 'the fleet' });
  expect(names.researchBot).toBe(names.firstBot);
});
