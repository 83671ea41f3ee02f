-- These functions take a whole batch, so that concurrent turns share one statement and one lock.

CREATE FUNCTION take_limits(requests jsonb) RETURNS TABLE (answer text) LANGUAGE plpgsql AS $$
DECLARE
  request record;
  span interval;
BEGIN
  PERFORM pg_advisory_xact_lock(72707370);
  FOR request IN
    SELECT * FROM jsonb_to_recordset(requests) AS r(key text, "requestId" text, max int, "windowMs" bigint, at timestamptz)
  LOOP
    SELECT verdict INTO answer FROM "LimitHit" WHERE key = request.key AND "requestId" = request."requestId";
    IF NOT FOUND THEN
      span := request."windowMs" * interval '1 ms';
      SELECT CASE
          WHEN count(*) FILTER (WHERE verdict = 'allowed') < request.max THEN 'allowed'
          WHEN count(*) FILTER (WHERE verdict = 'first_refusal') = 0 THEN 'first_refusal'
          ELSE 'refused'
        END INTO answer
        FROM "LimitHit" WHERE key = request.key AND at > request.at - span;
      -- A plain refusal is not stored, so a flood adds no rows.
      IF answer <> 'refused' THEN
        INSERT INTO "LimitHit" VALUES (request.key, request."requestId", answer, request.at, now() + span);
      END IF;
    END IF;
    RETURN NEXT;
  END LOOP;
END $$;

-- A null cost books the estimate. A call that was booked so can still be settled if its usage arrives late.
CREATE FUNCTION settle_calls(calls jsonb) RETURNS TABLE (totals jsonb) LANGUAGE plpgsql AS $$
DECLARE
  report record;
  booked "ModelCall";
  charge bigint;
BEGIN
  PERFORM pg_advisory_xact_lock(72707371);
  FOR report IN SELECT * FROM jsonb_to_recordset(calls) AS r(id uuid, cost bigint, usage jsonb, response jsonb) LOOP
    totals := '{}';
    SELECT * INTO booked FROM "ModelCall" WHERE id = report.id AND status <> 'settled';
    IF FOUND THEN
      charge := coalesce(report.cost, booked.estimate);
      UPDATE "ModelCall"
        SET status = (CASE WHEN report.cost IS NULL THEN 'estimated' ELSE 'settled' END)::"CallStatus",
          cost = charge, usage = report.usage, response = report.response
        WHERE id = report.id;
      INSERT INTO "Spend" VALUES (booked.day, booked.bot, booked.purpose, booked.model, (booked.status = 'held')::int, charge - booked.cost)
        ON CONFLICT (day, bot, purpose, model) DO UPDATE SET calls = "Spend".calls + excluded.calls, cost = "Spend".cost + excluded.cost;
      WITH changed AS (
        UPDATE "Budget"
          SET spent = spent + charge - booked.cost, held = held - CASE WHEN booked.status = 'held' THEN booked.hold ELSE 0 END
          WHERE scope = ANY (booked.scopes) RETURNING scope, spent
      )
      SELECT jsonb_object_agg(scope, spent) INTO totals FROM changed;
    END IF;
    RETURN NEXT;
  END LOOP;
END $$;

-- Answers 'stored' (with the response), 'held', 'wait' (only other holds are in the way) or 'over' (with the scope).
CREATE FUNCTION reserve_calls(calls jsonb) RETURNS TABLE (answer text, detail jsonb) LANGUAGE plpgsql AS $$
DECLARE
  request record;
  earlier record;
  names text[];
BEGIN
  PERFORM pg_advisory_xact_lock(72707371);
  FOR request IN
    SELECT * FROM jsonb_to_recordset(calls) AS r(
      id uuid, key text, bot text, purpose text, model text, "turnId" uuid, day text, caps jsonb,
      hold bigint, estimate bigint, "lifeMs" bigint)
  LOOP
    answer := NULL;
    detail := NULL;
    FOR earlier IN SELECT id, status, response FROM "ModelCall" WHERE key = request.key LOOP
      IF earlier.response IS NOT NULL THEN
        answer := 'stored';
        detail := earlier.response;
      ELSIF earlier.status = 'held' THEN
        -- The work was handed out again, so whoever took this hold has crashed.
        PERFORM settle_calls(jsonb_build_array(jsonb_build_object('id', earlier.id)));
      END IF;
    END LOOP;

    IF answer IS NULL THEN
      SELECT CASE WHEN coalesce(b.spent, 0) + request.hold > c.cap THEN 'over' ELSE 'wait' END AS verdict, to_jsonb(c.scope)
        INTO answer, detail
        FROM ROWS FROM (jsonb_to_recordset(request.caps) AS (scope text, cap bigint)) WITH ORDINALITY AS c(scope, cap, rank)
        LEFT JOIN LATERAL (SELECT * FROM "Budget" WHERE scope = c.scope LIMIT 1) b ON true
        WHERE coalesce(b.spent + b.held, 0) + request.hold > c.cap
        ORDER BY verdict, c.rank LIMIT 1;
    END IF;

    IF answer IS NULL THEN
      answer := 'held';
      names := ARRAY(SELECT cap ->> 'scope' FROM jsonb_array_elements(request.caps) cap);
      INSERT INTO "Budget" (scope, held) SELECT unnest(names), request.hold
        ON CONFLICT (scope) DO UPDATE SET held = "Budget".held + excluded.held;
      INSERT INTO "ModelCall" (id, key, bot, purpose, model, "turnId", day, scopes, hold, estimate, "expiresAt")
        VALUES (request.id, request.key, request.bot, request.purpose, request.model, request."turnId", request.day,
          names, request.hold, request.estimate, now() + request."lifeMs" * interval '1 ms');
    END IF;
    RETURN NEXT;
  END LOOP;
END $$;
