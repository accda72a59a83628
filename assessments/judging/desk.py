def take(cursor: Any, token: str, changes_report: bool) -> Desk:
    """Find the token's desk, and make the campaign's other writers wait until this transaction ends."""
    cursor.execute(
        """UPDATE assessments_campaign SET revision = revision + %s
           WHERE id = (SELECT campaign_id FROM assessments_evaluator WHERE token = %s)""",
        [int(changes_report), token],
    )
    return find(cursor, token)


def find(cursor: Any, token: str) -> Desk:
    cursor.execute(
        """SELECT e.token, e.id, e.answered, e.left_out, e.last_seen, COALESCE(e.quota, c.quota),
                  c.id, c.test_set_id, c.state, c.prompt, c.adaptive, c.overlap, c.planned,
                  c.check_rate, c.repeat_rate, c.completion_code, c.completion_url,
                  (SELECT COUNT(*) FROM assessments_evaluator
                   WHERE campaign_id = c.id AND token IS NOT NULL AND NOT left_out)
           FROM assessments_evaluator e JOIN assessments_campaign c ON c.id = e.campaign_id
           WHERE e.token = %s""",
        [token],
    )
    found = cursor.fetchall()
    if not found:
        raise Refusal(401, "not_authenticated", "This link is not valid. Ask the project lead for a new one.")
    return Desk(cursor, *found[0])
