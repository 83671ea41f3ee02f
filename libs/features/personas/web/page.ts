import { Drama } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/personas',
  title: 'Personas',
  icon: Drama,
  order: 50,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
