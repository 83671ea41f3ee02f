/** The key of the post that carries an alert. */
export const alertKey = (key: string): string => `alert:${key}`;
