"""The words that the rules know, and the one-letter tag of each.

    V  verb: base form      S  verb: -s form      P  past or participle    G  -ing form
    v  V, but often a noun  s  S, but often a noun
    M  modal                B  is, are, was       b  be, been, being       H  have    D  do
    n  not                  a  adverb             t  to                    p  other preposition
    d  determiner           '  possessive         &  and, or, but          #  number
    i  opens a condition    r  that, which, who   w  other subordinator    T  then
    o  it, they             C  capitalised word   N  any other word        , ; : . ( )  themselves
    k  a noun that is a cue (right, obligation)   L  may open a time limit
    X  a party              E  the mark of a list item                     (both set by `Tokens`)

A text's tags form a string, so a phrase can be matched with a regular expression.
"""

from functools import lru_cache

from ..annotations.mention_readings import UNITS
from ..numerals import TENS, UNDER_TWENTY


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERBS = word_set("""
    abandon abide accelerate accept accommodate accompany accomplish accrue achieve acknowledge
    acquire activate adapt add adhere adjust administer admit adopt advertise advise affect affirm
    affix afford agree allege allocate allow alter amend analyze announce appear apply appoint
    approve arbitrate arise arrange ask assemble assert assess assign assist assume assure attach
    attend authorise authorize avoid bear become begin believe belong bind borrow bring build buy
    calculate cancel carry cease certify choose circumvent clarify collaborate collect combine
    come commence commercialize commit communicate compare compensate compete compile comply
    comprise compute confer configure confirm conform connect consider consist constitute
    construct construe consult consummate contain contemplate continue contribute convene convert
    convey cooperate coordinate correspond cover create curtail customize deactivate decide
    declare decline decompile deduct deem defend defer define delegate delete deliver demonstrate
    deny derive describe designate destroy determine develop devote differ diminish disapprove
    disassemble disburse disclaim disclose disconnect discontinue discover discuss dismiss
    disparage dispose disrupt disseminate dissolve distribute divert divest divulge duplicate earn
    edit effectuate elect eliminate employ enable encourage encumber endeavor endeavour endorse
    enforce engage enhance enjoin enjoy ensure enter entitle entrust enure erase escalate
    establish evaluate examine exceed exclude execute exist expand expect expend expire explain
    exploit explore expose extend facilitate fail fall fill find forfeit formulate fulfil fulfill
    furnish gather generate get give go govern grow handle hold honor identify impair impede
    implement impose improve include incorporate incur indemnify indicate induce inform infringe
    initiate inquire inspect install institute instruct insure integrate intend interfere
    interpret interrupt introduce inure invalidate invest investigate invite invoke involve join
    keep know learn leave lend liquidate locate lose maintain make manage maximize mean meet merge
    minimize misappropriate mitigate modify monitor negotiate nominate notify obligate oblige
    observe obtain occur omit operate oppose organize originate override oversee owe participate
    pass pay perform persuade pertain possess postpone preclude prepare prepay preserve prevail
    prevent procure produce prohibit promote propose prosecute protect prove provide publish
    pursue put qualify raise ratify reach read realize receive recognize recommend recoup recover
    recruit rectify redact reduce refer reflect refrain refuse register reimburse reinstate reject
    relate relieve relinquish relocate rely remain remit remove render renew repay replace
    represent reproduce require reside resign resolve respond restore restrain restrict resume
    retain retrieve reveal revert revise revoke satisfy save see seek segregate select sell send
    serve settle ship sign solicit solve specify spend stop submit subscribe sue suffer suggest
    supersede supervise surrender survive suspend sustain take terminate translate transmit treat
    understand undertake unload upload utilize validate vary verify vest violate waive withdraw
    withhold write agree apprise assent bid cede concur convert demonstrate dedicate deploy
    emphasize entertain expedite harm imply induce lapse lodge migrate obstruct outsource
    preclude presume promulgate recite reconcile redeem refresh reinstall remediate renounce
    retire rescind vacate finish conclude sever sublet subordinate tell try unwind withstand
""")
_NOUN_VERBS = word_set("""
    access account act address advance appeal attempt audit award benefit bill breach broadcast
    call cause challenge change charge check claim close complete compromise conduct conflict
    consent contact contest contract control copy correct covenant credit cure damage deal
    decrease default delay demand deposit design desire direct discharge dispatch display dispute
    document download effect engineer exchange exercise export feature file fix follow forward
    fund grant guarantee help hire host import increase invoice issue label launch lease license
    limit link list load mail manufacture mark market name offer offset open order own package
    perfect permit place plan pledge post practice present print proceed process promise purchase
    quote recall record refund release remedy rent repair report request research reserve respect
    result return reverse review run safeguard schedule secure service set share show start state
    store subcontract substitute supply support tender test track trade train transfer transport
    trigger update upgrade use view visit vote want warrant wish work
    object regard toll target brand fax email contact
""")
_IRREGULAR = """
    arise:arose:arisen bear:bore:borne become:became begin:began:begun bind:bound bring:brought
    build:built buy:bought choose:chose:chosen come:came deal:dealt fall:fell:fallen find:found
    get:got give:gave:given go:went:gone grow:grew:grown hold:held keep:kept know:knew:known
    leave:left lend:lent lose:lost make:made mean:meant meet:met oversee:oversaw:overseen pay:paid
    prepay:prepaid repay:repaid see:saw:seen seek:sought sell:sold send:sent show:shown
    spend:spent take:took:taken understand:understood undertake:undertook:undertaken
    withdraw:withdrew:withdrawn withhold:withheld write:wrote:written
"""
_PREFIXES = ("re-", "sub-", "co-", "pre-", "cross-", "sub", "re")

ROLES = word_set("""
    party company corporation inc inc. corp corp. llc ltd ltd. limited plc gmbh l.p. l.l.c. co.
    affiliate subsidiary agent client customer buyer seller purchaser supplier vendor owner user
    consultant contractor subcontractor distributor reseller dealer provider manufacturer developer
    manager advisor adviser administrator sponsor recipient bank fund trust board committee member
    employee executive employer tenant landlord lender borrower holder carrier shipper partner
    representative investor underwriter servicer issuer publisher operator producer university
    institution authority agency commission arbitrator director officer principal participant
    association team group entity broker custodian guarantor licensor licensee sublicensee lessor
    lessee franchisor franchisee assignor assignee indemnitor indemnitee trustee transporter jsc
""")
LIKELY_VERBS = word_set("""
    conduct cause cure forward permit secure follow help hire proceed safeguard exercise grant
""")
# Verbs that things are the subject of as readily as people.
IMPERSONAL_VERBS = word_set("""
    mean include apply survive inure enure constitute prevail govern control expire accrue vest
    commence begin start continue remain become terminate end renew extend affect limit supersede
    bind exist arise occur result consist contain comprise refer cease relieve excuse preclude
    prejudice impair operate run lapse revert pass belong equal exceed come fall entitle conflict
    violate infringe create give imply increase decrease vary differ read rest serve cover form
    trigger require restrict prevent prohibit modify waive enable last obligate confer depend
    diminish reduce release discharge alter subsist attach invalidate render cause accumulate
    correspond represent amend replace override evidence establish grant carry bear count enter
""")
RIGHT_NOUNS = word_set("""
    right rights option authority power license licence licenses sublicense permission discretion
    opportunity ability
""")
DUTY_NOUNS = word_set("obligation obligations duty responsibility liability")
EFFORT_NOUNS = word_set("effort efforts endeavors endeavours steps measures")

REDACTION_MARKS = "*∗_x●•…."
UNITS_BY_WORD = {unit + plural: unit for unit in UNITS for plural in ("", "s")}
UNIT_WORDS = frozenset(UNITS_BY_WORD)
NUMBERS = frozenset([*UNDER_TWENTY, *TENS, "hundred"])

_CLOSED_CLASSES = {
    "M": "shall will must may can cannot should would could might need ca wo",
    "B": "is are was were",
    "b": "be been being",
    "H": "has have had having",
    "D": "do does did",
    "n": "not never n't n’t",
    "a": """also hereby further otherwise forthwith thereafter thereupon always still first now
        hereafter however therefore instead likewise nevertheless nonetheless thereby only yet
        itself themselves already sooner ever again herein hereunder hereto hereof thereof thereto
        therein herewith together furthermore moreover earlier accordingly so alone well""",
    "t": "to",
    "p": """of in for with from under upon at into as against through throughout during after
        between among without including regarding concerning following pursuant per over about
        than except excluding notwithstanding via until towards toward beyond outside onto
        despite""",
    "L": "within by on before prior later least",
    "d": """the a an any all each every either neither no none nothing such this these those its
        their his her your our both other another some said""",
    "'": "'s ’s ' ’",
    "&": "and or but nor and/or",
    "i": "if unless provided event case extent long where condition",
    "r": "that which who whom whose",
    "w": "when whenever while whereas because although though whether once since whereby how what"
    " wherever insofar",
    "N": "undersigned",
    "T": "then",
    "o": "it they he she",
    "k": " ".join((RIGHT_NOUNS | DUTY_NOUNS | EFFORT_NOUNS) - _NOUN_VERBS - {"sublicense"}),
    "#": " ".join(NUMBERS),
    "E": "• · ● ▪ ◦ ■ \uf0b7",
    "(": "( [",
    ")": ") ]",
    ".": ". ? !",
    ",": ",",
    ";": ";",
    ":": ":",
}
_CLOSED = {word: tag for tag, text in _CLOSED_CLASSES.items() for word in text.split()}
# With a capital these are names or parts of names: "May 1", "Force Majeure Event", "First Bank".
_NAME_WORDS = word_set("event case condition first long well one")
_NOT_ADVERBS = word_set("family assembly monopoly anomaly july italy reply")


def _inflect() -> dict[str, tuple[str, str]]:
    forms = {"done": ("do", "P"), "doing": ("do", "G")}
    for verb in sorted(_VERBS | _NOUN_VERBS):
        stem = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeiou" else verb
        bare = verb.removesuffix("e")
        # Spellings that do not exist ("payying") cost nothing, and spare a list of exceptions.
        for past in (stem.removesuffix("e") + "ed", verb + verb[-1] + "ed"):
            forms[past] = (verb, "P")
        for gerund in (bare + "ing", verb + "ing", verb + verb[-1] + "ing"):
            forms[gerund] = (verb, "G")
        third = stem + ("es" if stem.endswith(("i", "s", "x", "ch", "sh", "o")) else "s")
        forms[third] = (verb, "S" if verb in _VERBS else "s")
    for entry in _IRREGULAR.split():
        verb, *pasts = entry.split(":")
        forms.update(dict.fromkeys(pasts, (verb, "P")))
    forms.update({verb: (verb, "V") for verb in _VERBS})
    forms.update({verb: (verb, "v") for verb in _NOUN_VERBS})
    forms["assigns"] = ("assign", "s")  # "successors and assigns"
    return forms


_FORMS = _inflect()
_CACHE_SIZE = 50_000


@lru_cache(_CACHE_SIZE)
def verb_form(word: str) -> tuple[str, str]:
    """A lower-case word's lemma and tag, read as a verb. The tag is "N" if it cannot be one."""
    if word in _FORMS:
        return _FORMS[word]
    for prefix in _PREFIXES:
        if word.startswith(prefix) and (form := _FORMS.get(word[len(prefix) :])):
            return prefix + form[0], form[1]
    if len(word) > 5 and "-" not in word:
        if word.endswith(("ize", "ify")):
            return word, "V"
        if word.endswith("ed"):
            return word, "P"
        if word.endswith("ing") and not word.endswith("thing"):
            return word, "G"
    return word, "N"


def classify(text: str) -> tuple[str, str]:
    """A token's lower-case form and tag. Blanks and quotation marks get " ", and "-" a hyphen."""
    word = text.lower().replace("\xad", "")
    if not word.strip(' \t\r\n\xa0"“”‘') or word.isspace():
        return word, " "
    if word in ("-", "‑", "/"):
        return word, "-"
    if word in ("party", "parties", "you", "we"):
        return word, "C"
    is_title = text[0].isupper() and not (text.isupper() and len(text) > 1)
    tag = _CLOSED.get(word)
    if tag is not None:
        is_name = is_title and (tag in "Mk" and word != "should" or word in _NAME_WORDS)
        return word, "C" if is_name else tag
    if word[0].isdecimal():
        return word, "#"
    tag = verb_form(word)[1]
    if tag == "N" and (word.endswith(".com") or text[1:] != word[1:]):
        return word, "C"  # "eShop"
    if is_title or (text[0].isupper() and tag == "N"):
        return word, "C"
    if tag == "N" and len(word) > 3 and word.endswith("ly") and word not in _NOT_ADVERBS:
        return word, "a"
    return word, tag
