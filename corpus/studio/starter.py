"""A starter set: Emilya's emotions and actions (Fourati 7.1), with texts written for Kinesphere.

No panel has checked that each scenario evokes its emotion.
"""

# An emotion's definition, then its scenarios by name.
EMOTIONS: dict[str, tuple[str, dict[str, str]]] = {
    "anger": (
        "Someone has wronged you, they could have helped it, and you want it put right now.",
        {
            "stolen credit": "In front of the whole team, a colleague presents your month of work "
            "as their own, and winks at you afterwards.",
            "kept deposit": "You left the flat spotless. The landlord keeps your whole deposit for "
            "damage that he has made up, and hangs up when you object.",
            "closed gate": "The clerk watches you run up to the gate, shuts it three minutes "
            "early, and goes back to her phone. It was the last train.",
            "felled tree": "While you were away, the builders next door cut down the tree that you "
            "planted as a child. It was in the way of their van, they say.",
        },
    ),
    "anxiety": (
        "Something may go badly, you cannot tell yet, and you cannot stop thinking about it.",
        {
            "clinic message": "The clinic has left a message: the doctor wants to discuss your "
            "scan in person. The appointment is in an hour.",
            "no answer": "Your brother set out across the hills this morning and promised to ring "
            "by four. It is nine, it is snowing, and his phone is off.",
            "job cuts": "A third of your department will be let go today. People are called in one "
            "at a time, and your name has not come yet.",
            "missing permit": "Your residence permit runs out on Friday. The new one has not "
            "arrived, and the office cannot find your file.",
        },
    ),
    "joy": (
        "Something wonderful has just happened, and you can hardly contain it.",
        {
            "all clear": "After a year of treatment, your best friend rings from the hospital "
            "steps: every test has come back clear.",
            "found cat": "Your cat has been missing for six weeks. You open the back door and "
            "there she sits, well and asking for breakfast.",
            "new niece": "A photograph arrives at dawn. Your sister's baby is here, both are well, "
            "and you can visit this morning.",
            "first home": "You had given up on the little house by the river. The agent calls: the "
            "owners have chosen you, and the keys are ready.",
        },
    ),
    "neutral": (
        "Nothing in particular is on your mind. You feel neither good nor bad.",
        {
            "laundry": "The washing machine has finished. You go to hang up the towels, as you do "
            "every week.",
            "printer paper": "The printer is out of paper. You fetch a new pack from the cupboard "
            "down the corridor.",
        },
    ),
    "panic fear": (
        "You are in danger this very moment, and all you can think of is getting away.",
        {
            "smoke": "You wake coughing. Smoke is pouring under the bedroom door, and the handle "
            "is too hot to touch.",
            "earthquake": "On the ninth floor, the room starts to heave. Shelves crash down, and a "
            "crack races across the ceiling above you.",
            "loose dog": "In an empty yard, a huge guard dog snaps its chain and charges at you. "
            "The gate behind you has swung shut.",
            "rising water": "The river bursts into the underground car park. The water is at your "
            "knees already when the lights go out.",
        },
    ),
    "pride": (
        "You have done something difficult, you did it well, and you are glad to be seen.",
        {
            "finish line": "Two years ago you could not run for a bus. You have just finished a "
            "marathon, and your family is cheering at the barrier.",
            "solved fault": "The specialists gave up on the fault after a week. You found it "
            "overnight, and the director has told the whole company.",
            "shop window": "The book that took you five years fills the bookshop's window. A "
            "customer recognises you and asks you to sign it.",
            "winning pupil": "The pupil whom everyone else wrote off wins the national prize, and "
            "tells the hall that it was thanks to you.",
        },
    ),
    "sadness": (
        "You have lost something that mattered, and nothing you do will bring it back.",
        {
            "empty house": "You have cleared the last room of the house where you grew up. "
            "Tomorrow it will be pulled down.",
            "not recognised": "You visit your grandfather, who raised you. For the first time, he "
            "asks politely who you are.",
            "departure": "Your closest friend has just gone through the airport gate, to live on "
            "the other side of the world. You go home alone.",
            "ruined letters": "A leak has soaked the box of your late mother's letters. Not one "
            "line can still be read.",
        },
    ),
    "shame": (
        "Others have seen you do something wrong or foolish, and you wish you could disappear.",
        {
            "false sick day": "You missed a friend's moving day by claiming a fever. She walks "
            "into the café, exhausted, and finds you laughing over lunch.",
            "club money": "You borrowed from the club's cash box without asking. At the meeting, "
            "the treasurer reads out the missing sum and everyone turns to you.",
            "forgotten concert": "You promised to come to your child's first concert, and forgot. "
            "You arrive as the other parents are stacking the chairs.",
            "wrong accusation": "You loudly accused the cleaner of taking your wallet. With the "
            "whole office watching, you find it in your own coat.",
        },
    ),
}

# An action's instruction, and the prop that a stimulus may show with it.
ACTIONS: dict[str, tuple[str, str]] = {
    "walk": ("Walk to the far mark, turn, and walk back.", ""),
    "walk with object": ("Carry the object in one hand to the far mark and back.", ""),
    "sit down": ("Sit down on the chair, stay a moment, and stand up.", ""),
    "knock": ("Knock on the door, then let your arms hang.", "door"),
    "lift": ("Lift the object with one hand, put it back, and let your arms hang.", "table"),
    "throw": ("Throw the paper ball with one hand, then let your arms hang.", ""),
    "move books": ("Move the books across the table with both hands, then stand still.", "table"),
}
