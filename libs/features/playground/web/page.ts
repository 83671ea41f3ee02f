import { MessageCircle } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/playground',
  title: 'Playground',
  icon: MessageCircle,
  order: 40,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
