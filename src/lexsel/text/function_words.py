"""Closed-class words: articles, pronouns, prepositions, conjunctions and auxiliaries.

Ready-made stop lists also hold nouns such as "case" and "parte", which lexsel must translate.
"""

_LISTS = {
    "en": """
        a an the this that these those some any each every no such either neither both
        i me my mine myself you your yours yourself yourselves he him his himself she her hers
        herself it its itself we us our ours ourselves they them their theirs themselves
        thou thee thy ye who whom whose which what when where why how there
        about above across after against along among around as at before behind below beneath
        beside between beyond by down during for from in into of off on onto out over per since
        through throughout to toward towards under until unto up upon via with within without
        and or but nor so if than then because although though while whether unless not
        am is are was were be been being have has had having do does did
        will would shall should can cannot could may might must
        's 'd 'm 're 've 'll isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't
        won't wouldn't shouldn't can't couldn't mustn't
        """,
    "es": """
        el la lo los las un una uno unos unas al del este esta esto estos estas ese esa eso esos
        esas aquel aquella aquello aquellos aquellas éste ésta ése ésa cada
        yo me mí mi mis tú te ti tu tus él ella ello le les se sí su sus suyo nos nosotros nosotras
        nuestro nuestra nuestros nuestras os vos vosotros vuestro vuestra ellos ellas usted ustedes
        que qué quien quién quienes cual cuál cuales cuyo cuya donde dónde cuando cuándo como cómo
        a á ante con contra de desde durante en entre hacia hasta para por según sin sobre tras
        y e o ó u ni pero sino si porque aunque pues no
        ser es son soy eres somos era eran fue fué fueron sea sean será serán sería sido siendo
        estar está están estoy estás estamos estaba estaban esté
        haber he has ha hemos han hay había habían habrá habría haya hayan hubo hubiera
        """,
    "de": """
        der die das den dem des ein eine einen einem einer eines kein keine keinen keinem keiner
        dieser diese dieses diesen diesem jeder jede jedes jeden jedem
        ich mich mir du dich dir er ihn ihm sie ihr ihnen es wir uns euch sich man
        mein meine meinen meinem meiner dein deine deinen deinem deiner seine seinen seinem seiner
        ihre ihren ihrem ihrer unser unsere euer eure wer wen wem was wo wann wie warum
        ab an am auf aus bei beim bis durch für gegen hinter in im ins mit nach neben ohne seit
        über um unter von vom vor zu zum zur zwischen
        und oder aber sondern denn dass ob weil wenn als nicht
        sein bin bist ist sind seid war waren gewesen haben habe hast hat habt hatte hatten
        werden werde wirst wird wurde wurden würde worden
        """,
    "fr": """
        le la les l' un une des du de d' au aux ce cet cette ces c' chaque
        je j' me m' moi tu te t' toi il elle on nous vous ils elles se s' lui leur leurs eux y en
        mon ma mes ton ta tes son sa ses notre nos votre vos qui que qu' quoi dont où quand comment
        à avec chez contre dans depuis entre par pendant pour sans sous sur vers
        et ou mais ni si car comme ne n' pas
        être suis es est sommes êtes sont était étaient été avoir ai as a avons avez ont avait
        """,
}

FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}

# A word after one of these is no verb, whatever follows it: "a sign in the window".
_DETERMINERS = {"en": "a an the my your his its our their every"}

DETERMINERS = {language: frozenset(words.split()) for language, words in _DETERMINERS.items()}
