import { FlaskConical } from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '#portal/ui';

export default {
  path: '/test-cases',
  title: 'Test cases',
  icon: FlaskConical,
  order: 200,
  View: lazy(() => import('./view')),
} satisfies PageEntry;
