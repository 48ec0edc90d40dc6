-- Commits a transaction whose reads were made earlier. The first `checks` statements each tell
-- whether a read would still give the same rows, and the others write. It returns how many rows
-- were written, or NULL, having written nothing, if a check has failed.
--
-- It is one statement, so a center that freezes or is cut off holds no lock. An odd number in
-- `locks` is taken exclusively, and an even one shared. They come in order, so they never deadlock.
CREATE OR REPLACE FUNCTION tickwarden_apply(
    format integer,
    locks integer[],
    checks integer,
    statements text[], documents text[], attachments bytea[],
    news text[]
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    locked integer;
    document jsonb;
    list text[];
    holds boolean;
    changed bigint;
    written bigint := 0;
BEGIN
    IF format <> (SELECT max(version) FROM tickwarden_migrations) THEN
        RAISE 'a newer release has migrated this database; upgrade this center';
    END IF;
    FOREACH locked IN ARRAY locks LOOP
        IF locked & 1 = 1 THEN
            PERFORM pg_advisory_xact_lock(hashtext('tickwarden'), locked >> 1);
        ELSE
            PERFORM pg_advisory_xact_lock_shared(hashtext('tickwarden'), locked >> 1);
        END IF;
    END LOOP;
    FOR step IN 1..cardinality(statements) LOOP
        document := documents[step]::jsonb;
        list := ARRAY(SELECT jsonb_array_elements_text(document -> 'list'));
        IF step <= checks THEN
            EXECUTE statements[step] INTO holds USING list, document -> 'rows';
            IF NOT holds THEN
                RETURN NULL;
            END IF;
        ELSE
            EXECUTE statements[step] USING list, document -> 'rows', attachments[step];
            GET DIAGNOSTICS changed = ROW_COUNT;
            written := written + changed;
        END IF;
    END LOOP;
    PERFORM pg_notify('tickwarden', message) FROM unnest(news) AS message;
    RETURN written;
END
$$;
