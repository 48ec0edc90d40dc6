-- Keys are ASCII and are read in ranges, so they sort by their bytes.
CREATE TABLE tickwarden_records (
    key text COLLATE "C" PRIMARY KEY,
    value bytea NOT NULL
) WITH (
    -- Live matches turn over their rows many times for each row that stays.
    autovacuum_vacuum_scale_factor = 0.01
);

-- Makes all of the changes, unless a row is no longer as the center read it. It is one statement,
-- so a center that freezes or is cut off holds no lock.
CREATE FUNCTION tickwarden_commit(
    format integer,
    read_keys text[], read_sha256s bytea[],
    new_keys text[], new_values bytea[],
    put_keys text[], put_values bytea[],
    gone_keys text[],
    is_news boolean
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    unchanged integer;
BEGIN
    IF format <> (SELECT max(version) FROM tickwarden_migrations) THEN
        RAISE 'a newer release has migrated this database; upgrade this center';
    END IF;
    SELECT count(*) INTO unchanged FROM (
        SELECT FROM tickwarden_records AS stored
        JOIN unnest(read_keys, read_sha256s) AS seen (key, digest) ON stored.key = seen.key
        WHERE stored.key = ANY (read_keys) AND sha256(stored.value) = seen.digest
        ORDER BY stored.key
        FOR UPDATE OF stored
    ) AS locked;
    IF unchanged < cardinality(read_keys) THEN
        RETURN false;
    END IF;
    -- If one of these has come to exist meanwhile, this fails and undoes all.
    INSERT INTO tickwarden_records SELECT * FROM unnest(new_keys, new_values);
    INSERT INTO tickwarden_records SELECT * FROM unnest(put_keys, put_values)
        ON CONFLICT (key) DO UPDATE SET value = excluded.value;
    DELETE FROM tickwarden_records WHERE key = ANY (gone_keys);
    IF is_news THEN
        NOTIFY tickwarden;
    END IF;
    RETURN true;
END
$$;
