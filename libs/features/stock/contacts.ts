import { column, defineCollection, joinParts } from '#records';

const PHONE = /^\+?[\d ().-]{7,20}$/;
const EMAIL = /^[^\s@]+@[^\s@]+$/;

export const CONTACTS = defineCollection({
  name: 'contacts',
  noun: 'contact',
  about: 'contacts: vendors, sponsors and artists',
  skill: 'stock',
  command: 'contact',
  private: true,
  fields: {
    name: column.alias(column.text(), 'contact', 'full name'),
    role: column.alias(column.optional(column.text()), 'type', 'kind'),
    company: column.alias(column.optional(column.text()), 'organization', 'organisation', 'org'),
    phone: column.alias(column.optional(column.lookingLike(column.text(), PHONE)), 'phone number', 'mobile', 'tel'),
    email: column.alias(column.optional(column.lookingLike(column.text(), EMAIL)), 'email address'),
    notes: column.alias(column.optional(column.notes()), 'note'),
  },
  line: ({ name, role, company, phone, email, notes }) => joinParts(name, role, company, phone, email, notes),
  rank: ({ name }) => name.toLowerCase(),
});
