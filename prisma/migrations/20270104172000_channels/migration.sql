-- A channel's name and its message ids become plain text.
ALTER TABLE "Chat" ALTER COLUMN "channel" TYPE TEXT, ADD COLUMN "sandbox" BOOLEAN NOT NULL DEFAULT false;
UPDATE "Chat" SET "sandbox" = true WHERE "channel" = 'playground';
DROP TYPE "Channel";

ALTER TABLE "Post" ALTER COLUMN "messageIds" DROP DEFAULT,
  ALTER COLUMN "messageIds" TYPE TEXT[] USING "messageIds"::TEXT[],
  ALTER COLUMN "messageIds" SET DEFAULT ARRAY[]::TEXT[];
ALTER TABLE "ResearchRun" ALTER COLUMN "messageId" TYPE TEXT;

-- Updates, posts and origins are stored at many depths in JSON, so they are found by their shape: each has a bot, a
-- chat and a topic. The message id 0 meant "none", which is now the empty string.
CREATE FUNCTION message_ids_as_text(node jsonb, is_addressed boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF jsonb_typeof(node) = 'array' THEN
    RETURN (SELECT coalesce(jsonb_agg(message_ids_as_text(item, false) ORDER BY rank), '[]')
      FROM jsonb_array_elements(node) WITH ORDINALITY AS items(item, rank));
  ELSIF jsonb_typeof(node) IS DISTINCT FROM 'object' THEN
    RETURN node;
  END IF;
  is_addressed := is_addressed OR node ?& ARRAY['bot', 'chatId', 'topic'];
  RETURN (SELECT coalesce(jsonb_object_agg(key, CASE
      WHEN is_addressed AND key IN ('messageId', 'replyTo') AND jsonb_typeof(value) = 'number'
        THEN to_jsonb(coalesce(nullif(value::text, '0'), ''))
      WHEN is_addressed AND key = 'delivered' AND jsonb_typeof(value) = 'array'
        THEN to_jsonb(ARRAY(SELECT jsonb_array_elements_text(value)))
      -- A button's input must not change: the buttons in the chat hold a digest of it.
      WHEN is_addressed AND key = 'content' THEN value
      ELSE message_ids_as_text(value, is_addressed AND key = 'repliedTo') END), '{}')
    FROM jsonb_each(node));
END $$;

UPDATE "Work" SET "message" = message_ids_as_text("message", false) WHERE "message"::text LIKE '%"chatId"%';
UPDATE "Approval" SET "payload" = message_ids_as_text("payload", false) WHERE "payload"::text LIKE '%"chatId"%';
UPDATE "Receipt" SET "answer" = message_ids_as_text("answer", false) WHERE "answer"::text LIKE '%"chatId"%';
UPDATE "Entry" SET "origin" = message_ids_as_text("origin", false) WHERE "origin" IS NOT NULL;

DROP FUNCTION message_ids_as_text;
