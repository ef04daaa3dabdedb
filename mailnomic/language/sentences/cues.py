"""Words which show that a move is not being made now, wherever they stand around it."""

import re


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![\w'])(?:{'|'.join(words.split()).replace('_', ' ')})(?![\w'])")


# With one of these, a clause is plainly only talk.
REPORTED = _any_of(
    """says? said saying writes? wrote writing written types? typed typing thinks claims claimed told tells? asked
    asks suggests? suggested according_to e\\.g\\.? for_(?:example|instance) suppose supposing imagine pretend
    hypothetical\\w* what_if dreame?d? dreamt whenever every_(?:time|day|morning|night|week) each_(?:time|day) usually
    always often sometimes normally typically in_theory last_time phrase syntax"""
)
# With one of these, it may or may not be a move.
CONDITIONAL = _any_of(
    """if unless whenever provided providing assuming as_(?:long|soon)_as so_long_as on_condition in_case otherwise
    whether maybe perhaps probably possibly might in_(?:exchange|return) depending subject_to"""
)
# These are as good as a condition, but only at the start of a clause.
LEADS_A_CONDITION = re.compile(
    r"(?i)(?:^|[,;(] ?)(?:and )?(when|once|or|either|should|were|only|except"
    r"|but|after (?:the|that|you|he|she|dawn)|pending)\b"
)
LATER = _any_of(
    """tomorrow tonight later soon eventually someday some_day one_(?:day|of_these) next_\\w+
    at_(?:dawn|dusk|midnight) on_day_\\d+ on_\\w+day
    in_(?:a|an|\\d+|two|three|the)_(?:days?|weeks?|hours?|bit|while|morning|future|end) daily
    (?:every|each|per)_(?:day|dawn|turn|time|week|morning) from_now_on"""
)
JOKING = _any_of(
    """kidding joking joke jk j/k not_really /s as_if psych lol_no in_my_(?:dreams?|head|mind|heart|imagination)
    in_spirit metaphor\\w* figurativ\\w* mentally imaginary hypothetical\\w* theoretical\\w* pretend fake
    virtual(?:ly)? oh,?_sure yeah,?_right nearly almost hardly barely scarcely rarely no_(?:thanks|way|chance) i_wish
    i_think_not"""
)
DENIAL = _any_of(r"not never no nor neither cannot \w+n't dont wont cant refuse")
REPEATED = _any_of(r"twice thrice times each both half double dozen hundred thousand million")
# In a later sentence, one of these takes back what came before.
RETRACTION = _any_of(
    """kidding joking jk j/k not_really only_a_joke a_joke scratch_that strike_that cancel_that
    ignore_(?:that|this|the_above) disregard never_?mind second_thoughts? wait,?_no no,?_wait
    actually,?_(?:no|wait|don't|make) changed_my_mind take_(?:that|it)_back belay opinions\\?
    which_(?:one|is_best|should) hold_(?:on|off|that) or_(?:not|maybe|perhaps|should) make_(?:that|it) correction
    i_meant? not_(?:yet|today|now|a_move|a_real|actually|doing) don't_(?:do|actually|process|count|run)
    forget_(?:that|it) (?<![a-z]_)(?:but_)?only_if that(?:'s|_is|_was)_(?:the|my)_plan would_(?:that|this)
    (?:is|does)_(?:that|this)_(?:legal|allowed|how|work|right) in_my_dreams i_woke_up pull_the_other_one yeah,?_right
    (?:fat|no)_chance dream_on can_dream wishful_thinking if_only pigs_(?:might_)?fly not_(?:likely|happening) as_if
    every_single_\\w+ every_(?:time|game) story_of_my_life same_old satir\\w+ sarcas\\w+ parody tongue_in_cheek
    psych hypothetical\\w* (?:just|only)_an_example that(?:'s|_is)_(?:how|what)"""
)
# In an earlier sentence or a heading, one of these makes what follows a plan, an example or a choice.
SUPPOSING = _any_of(
    """suppose supposing imagine picture pretend hypothetical\\w* what_if let'?s_say scenario examples? e\\.g\\.?
    for_instance options? choices? alternatives? possibilit\\w+ drafts? proto\\w*
    not_(?:submitting|a_move|moves|doing|proposing|yet) dreame?d? dreamt can't_decide
    thinking_(?:of|about|aloud|out)(?!_(?:how|what|why|the|your|it)\\b) considering tempted
    (?:few|several|two|three)_ways tips? wish_?list to-?do (?:guide|recipe|secret|road|path)_(?:to|for) how_to_win"""
)
PLANNING = _any_of(
    r"plans? planning strategy scheme tomorrow next_(?:week|day|turn|time) how_(?:it|this)_(?:works|goes)"
)
IN_A_HEADING = _any_of(
    """could might would should may ideas? like_(?:this|so) such_as syntax format how wrote writes said says sent
    typed like$ send type write yesterday last_\\w+ did tried never don't not whether either which later someday
    suggest\\w* advice recap summary log history so_far guide recipe tutorial steps lesson manual tactics"""
)
# After a verdict, one of these asks for something other than the proposal as it stands.
CHANGE = _any_of(
    """but except provided providing on_(?:the_)?condition as_long_as so_long_as subject_to only_if unless if
    make_(?:it|that) change changing changed amend\\w* instead with_(?:one|the|a|these|this|two) minus without in_part
    partly partially in_principle provisional\\w* tentative\\w* conditional\\w* reduce\\w* lower\\w* raise strike drop
    replac\\w+"""
)
# How words that only add a reason or a flourish begin.
ASIDE = re.compile(
    r"(?i)[,;:(\[–—-]|(?:for|because|co[sz]|cuz|bc|b4|as|since|so|to|in|by|who|whom"
    r"|which|and|with|without|from|on|over|at|out of|just"
    r"|i|that|before|while|until|via|like|off|after"
    r"|please|pls|thanks|thank you|ta|cheers|now|today|again|too|also|then"
    r"|right (?:now|away)|here|first|anyway|lol|haha"
    r"|this (?:time|turn|day)|towards?|under|per|if|unless|provided|\w+ly|\w+ing)\b"
)
# How words may begin that lead up to "I" with no comma.
LEAD_UP = re.compile(
    r"(?i)(?:.*\b(?:so|then|now|therefore|anyway|but)|(?:to|in|as|for|with|by|on|having|out of|\w+ing)\b.*"
    r"|(?:while|since|because|now that)\b.*|i'?m (?:afraid|sorry)|actually|finally|naturally|obviously|sadly"
    r"|reluctantly|p\.?s|ok|okay|right|well|fine|oh|alright|yes|today"
    r"|.*\b(?:record|note|known|announce|declare) that)\W*$"
)

# In what would be a verdict's comment, this may be a move of its own.
A_DECISION = re.compile(
    r"(?i)(?<!\bit )(?<!\bthis )\b(?:is|are) (?:hereby |also |now )?(?:accepted|rejected|ignored|closed)\b"
    r"|\b(?:i|we) (?:hereby |also |now )*(?:accept|reject|ignore|close|award|fine)\b"
    r"|\bday(?: \d+)?(?:'s| is)? (?:now )?(?:closed|over|ended)\b|\b(?:clos|end)ing (?:the )?day\b"
)
