import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { field, Preset, Settings } from '#config';
import { ConfigError } from '#errors';
import { FEEDS_PRESET } from '../preset.js';
import type { Source } from '../source.js';

const MAIL_SETTINGS = {
  MAIL_LABEL: field.text,
  IMAP_HOST: field.text.optional(),
  IMAP_PORT: field.port.optional(),
  IMAP_USER: field.text.optional(),
  IMAP_PASSWORD: field.text.optional(),
  IMAP_SECURITY: z.enum(['tls', 'starttls', 'none'], 'must be tls, starttls or none').default('tls'),
  COMPOSIO_API_KEY: field.text.optional(),
  COMPOSIO_USER_ID: field.text.default('default'),
  COMPOSIO_CONNECTED_ACCOUNT_ID: field.text.optional(),
  COMPOSIO_BASE_URL: field.httpUrl.default('https://backend.composio.dev'),
};
export type MailSettings = z.output<z.ZodObject<typeof MAIL_SETTINGS>>;

export interface Mailbox {
  /** Identifies the mailbox in the list of feeds. It changes with the account and the label. */
  url: string;
  title: string;
  read: Source;
}

/** The mailboxes that the settings name. */
@Injectable()
export class Mailboxes {
  readonly all: Mailbox[] = [];

  constructor(settings: Settings, preset: Preset) {
    const MAIL_LABEL = MAIL_SETTINGS.MAIL_LABEL.default(preset.get(FEEDS_PRESET).mailLabel);
    const mail = settings.section({ ...MAIL_SETTINGS, MAIL_LABEL });
    const { MAIL_LABEL: label, IMAP_HOST: host, IMAP_USER: user } = mail;

    if (host) {
      if (!user || !mail.IMAP_PASSWORD)
        throw new ConfigError(`${settings.envPath}: IMAP_HOST needs IMAP_USER and IMAP_PASSWORD beside it.`);
      this.all.push({
        url: `imap://${host}/${encodeURIComponent(user)}/${encodeURIComponent(label)}`,
        title: `Mail: ${label} (IMAP)`,
        read: async (feed, signal) => (await import('./imap.js')).readImap(mail, feed, signal),
      });
    }
    if (mail.COMPOSIO_API_KEY) {
      const account = mail.COMPOSIO_CONNECTED_ACCOUNT_ID ?? mail.COMPOSIO_USER_ID;
      this.all.push({
        url: `composio://gmail/${encodeURIComponent(account)}/${encodeURIComponent(label)}`,
        title: `Mail: ${label} (Gmail)`,
        read: async (_, signal) => (await import('./composio.js')).readGmail(mail, signal),
      });
    }
  }
}
