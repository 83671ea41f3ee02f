import { Bot } from 'lucide-react';
import type { PageEntry } from '#portal/ui';
import View from './view';

export default {
  path: '/',
  title: 'Bots',
  icon: Bot,
  order: 10,
  // The first page is not lazy, so that the portal opens without a second download.
  View,
} satisfies PageEntry;
