-- Stored prompts and model answers had Anthropic's shapes. This rewrites them to those of libs/core/prompts.

-- Fields that our blocks have no place for are kept, so that a block can be sent back exactly as it came.
CREATE FUNCTION neutral_native(fields jsonb) RETURNS jsonb LANGUAGE sql AS $$
  SELECT CASE WHEN fields = '{}' THEN fields ELSE jsonb_build_object('native', jsonb_build_object('anthropic', fields)) END
$$;

CREATE FUNCTION neutral_block(block jsonb) RETURNS jsonb LANGUAGE sql AS $$
  SELECT CASE block ->> 'type'
    WHEN 'text' THEN
      jsonb_strip_nulls(jsonb_build_object(
        'type', 'text', 'text', block -> 'text',
        'cache', CASE WHEN jsonb_typeof(block -> 'cache_control') = 'object' THEN true END,
        'citedUrls', nullif(jsonb_path_query_array(block, '$.citations[*].url'), '[]')))
      || neutral_native(block - '{type,text,cache_control}'::text[])
    WHEN 'image' THEN
      jsonb_build_object('type', 'image', 'mediaType', block #> '{source,media_type}', 'base64', block #> '{source,data}')
    WHEN 'tool_use' THEN
      jsonb_build_object('type', 'tool_call', 'id', block -> 'id', 'name', block -> 'name', 'input', block -> 'input')
      || neutral_native(block - '{type,id,name,input}'::text[])
    WHEN 'server_tool_use' THEN
      jsonb_build_object('type', 'search', 'id', block -> 'id', 'input', block -> 'input')
      || neutral_native(block - '{type,id,input}'::text[])
    WHEN 'web_search_tool_result' THEN
      jsonb_build_object('type', 'search_result', 'searchId', block -> 'tool_use_id')
      || CASE WHEN jsonb_typeof(block -> 'content') = 'array'
        THEN jsonb_build_object('pages', (
          SELECT coalesce(jsonb_agg(jsonb_build_object('url', page -> 'url', 'title', page -> 'title') ORDER BY n), '[]')
          FROM jsonb_array_elements(block -> 'content') WITH ORDINALITY AS pages(page, n)))
        ELSE jsonb_build_object('pages', '[]'::jsonb, 'error', block #> '{content,error_code}') END
      || neutral_native(block - '{type,tool_use_id}'::text[])
    ELSE jsonb_build_object('type', 'opaque') || neutral_native(block)
  END
$$;

-- Content that is a plain string stays as it is.
CREATE FUNCTION neutral_content(content jsonb) RETURNS jsonb LANGUAGE sql AS $$
  SELECT CASE WHEN jsonb_typeof(content) = 'array' THEN (
    SELECT coalesce(jsonb_agg(neutral_block(block) ORDER BY n), '[]')
    FROM jsonb_array_elements(content) WITH ORDINALITY AS blocks(block, n))
  ELSE content END
$$;

CREATE FUNCTION neutral_usage(report jsonb) RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_build_object(
    'inputTokens', report -> 'input_tokens',
    'outputTokens', report -> 'output_tokens',
    'cacheReadTokens', coalesce((report ->> 'cache_read_input_tokens')::numeric, 0),
    'cacheWriteTokens', coalesce((report ->> 'cache_creation_input_tokens')::numeric, 0),
    'longCacheWriteTokens', coalesce((report #>> '{cache_creation,ephemeral_1h_input_tokens}')::numeric, 0),
    'searches', coalesce((report #>> '{server_tool_use,web_search_requests}')::numeric, 0))
$$;

-- A skill may keep a generation at any depth of a job, an approval or a tool's result. It is known by its fields.
CREATE FUNCTION neutral_generations(stored jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF jsonb_typeof(stored) = 'array' THEN
    RETURN (
      SELECT coalesce(jsonb_agg(neutral_generations(item) ORDER BY n), '[]')
      FROM jsonb_array_elements(stored) WITH ORDINALITY AS items(item, n));
  ELSIF jsonb_typeof(stored) <> 'object' THEN
    RETURN stored;
  ELSIF stored ?& '{tier,system,question,evidence}' AND jsonb_typeof(stored -> 'messages') = 'array' THEN
    RETURN stored || jsonb_build_object('system', neutral_content(stored -> 'system'), 'messages', (
      SELECT coalesce(jsonb_agg(said || jsonb_build_object('content', neutral_content(said -> 'content')) ORDER BY n), '[]')
      FROM jsonb_array_elements(stored -> 'messages') WITH ORDINALITY AS messages(said, n)));
  END IF;
  RETURN (SELECT coalesce(jsonb_object_agg(key, neutral_generations(value)), '{}') FROM jsonb_each(stored));
END $$;

UPDATE "Work" SET message = neutral_generations(message) WHERE message @? '$.**.system';
UPDATE "Approval" SET payload = neutral_generations(payload) WHERE payload @? '$.**.system';
UPDATE "Receipt" SET answer = neutral_generations(answer) WHERE answer @? '$.**.system';

UPDATE "ModelCall" SET usage = neutral_usage(usage) WHERE usage ? 'input_tokens';
UPDATE "ModelCall"
SET response = jsonb_build_object(
  'content', neutral_content(response -> 'content'),
  'stopReason', CASE response ->> 'stop_reason'
    WHEN 'end_turn' THEN 'done'
    WHEN 'tool_use' THEN 'tool_calls'
    WHEN 'max_tokens' THEN 'token_limit'
    WHEN 'model_context_window_exceeded' THEN 'context_full'
    WHEN 'refusal' THEN 'refusal'
    WHEN 'schema_enforcement_failed' THEN 'schema_mismatch'
    ELSE 'interrupted'
  END,
  'usage', neutral_usage(response -> 'usage'))
WHERE response -> 'usage' ? 'input_tokens';

DROP FUNCTION neutral_generations, neutral_usage, neutral_content, neutral_block, neutral_native;
