import * as icons from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Output } from '../api';
import BotsPage from './bots';

export interface PageEntry {
  /** The page also gets every path below this one. */
  path: string;
  title: string;
  icon: icons.LucideIcon;
  View: ComponentType;
  /** What waits for the owner there, shown beside the title. */
  count?: keyof Output<'GET summary'>['waiting'];
}

/** In the order of the navigation. A page is a folder whose index exports its view by default. The first ships with the shell. */
export const PAGES: PageEntry[] = [
  { path: '/', title: 'Bots', icon: icons.Bot, View: BotsPage },
  {
    path: '/approvals',
    title: 'Approvals',
    icon: icons.Stamp,
    View: lazy(() => import('./approvals')),
    count: 'approvals',
  },
  { path: '/turns', title: 'Activity', icon: icons.Activity, View: lazy(() => import('./turns')), count: 'failedWork' },
  { path: '/playground', title: 'Playground', icon: icons.MessageCircle, View: lazy(() => import('./playground')) },
  { path: '/personas', title: 'Personas', icon: icons.Drama, View: lazy(() => import('./personas')) },
  { path: '/records', title: 'Records', icon: icons.Table2, View: lazy(() => import('./records')) },
  { path: '/tasks', title: 'Coding tasks', icon: icons.GitPullRequest, View: lazy(() => import('./tasks')) },
  { path: '/knowledge', title: 'Knowledge', icon: icons.Library, View: lazy(() => import('./knowledge')) },
  { path: '/insights', title: 'Insights', icon: icons.Lightbulb, View: lazy(() => import('./insights')) },
  { path: '/feeds', title: 'Feeds', icon: icons.Rss, View: lazy(() => import('./feeds')) },
  { path: '/research', title: 'Research', icon: icons.BookOpen, View: lazy(() => import('./research')) },
  { path: '/spend', title: 'Spend', icon: icons.ChartColumn, View: lazy(() => import('./spend')) },
];
