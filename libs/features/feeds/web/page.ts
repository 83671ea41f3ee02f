import { Rss } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/feeds',
  title: 'Feeds',
  icon: Rss,
  order: 100,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
