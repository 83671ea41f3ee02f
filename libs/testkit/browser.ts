import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import type { TestFleet } from './fleet.js';

export const SCREENS = { phone: { width: 390, height: 844 }, desktop: { width: 1280, height: 800 } };

export interface Portal {
  page: Page;
  /** Uncaught errors, breaches of the content policy and requests to another host. */
  faults: string[];
  /** For `afterEach`: fails the test in which a fault was seen. */
  throwOnFault(): void;
  /** Opens a path under /bots. */
  visit(path: string): Promise<unknown>;
  close(): Promise<void>;
}

function findChromium(): string {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const onPath = (process.env['PATH'] ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env['CHROMIUM'] ?? onPath.find(existsSync);
  if (!path) throw new Error('Install Chromium, or set CHROMIUM to its path.');
  return path;
}

async function launchChromium(): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: findChromium() });
}

export function signInLink({ output }: TestFleet): string {
  const link = output.match(/http\S+#code=\S+/g)?.at(-1);
  if (!link) throw new Error('The fleet printed no sign-in link.');
  return link;
}

/** The portal in real Chromium, signed in by the link that the fleet printed. */
export async function openPortal(fleet: TestFleet, screen: keyof typeof SCREENS = 'phone'): Promise<Portal> {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: SCREENS[screen], hasTouch: screen === 'phone' });
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()));
  page.on('request', (request) => !request.url().startsWith(fleet.adminUrl) && faults.push(request.url()));

  await page.goto(signInLink(fleet));
  await page.getByRole('heading', { name: 'Bots' }).waitFor();
  return {
    page,
    faults,
    throwOnFault() {
      if (faults.length > 0) throw new Error(`The portal had faults: ${faults.splice(0).join('; ')}`);
    },
    visit: (path) => page.goto(`${fleet.adminUrl}/bots${path}`),
    close: () => browser.close(),
  };
}
