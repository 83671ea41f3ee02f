-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "isPrivate" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "mayBeDecided" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Work" ADD COLUMN     "delayedAt" TIMESTAMPTZ(3);

-- These cards did not record which chats they quote.
UPDATE "Approval" SET "isPrivate" = true WHERE kind = 'correction';
UPDATE "Approval" a SET "isPrivate" = true FROM "Chat" c
WHERE c.id::text = a.payload #>> '{post,chatId}' AND (c.team OR c.kind = 'dm');
UPDATE "Approval" a SET "isPrivate" = true FROM "ResearchRun" r JOIN "Chat" c ON c.id = r."chatId"
WHERE a.kind LIKE 'research.%' AND r.id::text = a.payload ->> 'id' AND (c.team OR c.kind = 'dm');
