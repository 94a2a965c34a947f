"""From each LMS's download to its filled-in gradebook and feedback bundle, in three commands.

Ann is right and on time, Bo has 2 of 6 and is late where the LMS can tell, and Cy hands in nothing.
"""

import zipfile
from pathlib import Path

import pytest

from tests.grader.lms.samples import PARTLY, RIGHT, download, saved

RECEIPT = (
    "Name: Ann Ash (a_ash)\nAssignment: HW_1\nComments:\nName: Cy Cole (cc)\n\nFiles:\n"
    "\tOriginal filename: 岭 ridge.py\n\tFilename: HW_1_a_ash_attempt_2020-03-01-12-59-00_E5B2AD ridge.py\n"
)
SYSTEMS = {
    "canvas": (
        {"ashann_4821_990311_ridge-1.py": RIGHT, "béckbo_LATE_77_990399_ridge.py": PARTLY},
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),HW 1 (61),Current Score\r\n"
        ",,,,,,Manual Posting,\r\n"
        "    Points Possible,,,,,1.00,12.00,(read only)\r\n"
        '"Ash, Ann",4821,007,aash,A,1.00,,9.5\r\n'
        '"Béck, Bo",77,8,bb,A,,,\r\n'
        '"Cole, Cy",78,9,cc,A,0.00,,\r\n'
        '"Student, Test",79,,f00d,A,,,\r\n',
        "utf-8",
        "ashann_4821_990311_ridge-feedback.html",
    ),
    "moodle": (
        {
            "Ann Ash_501_assignsubmission_onlinetext/onlinetext.html": "<p>Hello</p>",
            "Ann Ash_501_assignsubmission_file/ridge.py": RIGHT,
            "Bo Béck_502_assignsubmission_file_/ridge.py": PARTLY,
        },
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,"
        "Last modified (submission),Last modified (grade)\n"
        'Participant 501,Ann Ash,ann@example.edu,Submitted,,"7,50","Sunday, 1 March 2020, 12:59 PM",-\n'
        'Participant 502,Bo Béck,bo@example.edu,Submitted,,"7,50","Sunday, 1 March 2020, 13:01",-\n'
        'Participant 503,Cy Cole,cy@example.edu,No submission,,"7,50",-,-\n',
        "utf-8-sig",
        "Ann Ash_501_assignsubmission_file/ridge-feedback.html",
    ),
    "blackboard": (
        {
            "HW_1_a_ash_attempt_2020-03-01-12-59-00.txt": RECEIPT,
            "HW_1_a_ash_attempt_2020-03-01-12-59-00_E5B2AD ridge.py": RIGHT,
            "HW_1_a_ash_attempt_2020-02-27-09-00-00_ridge.py": PARTLY,
            "HW_1_bb_poging_2020-03-01-13-01-00_ridge.py": PARTLY,
        },
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"hw1 [Total Pts: 6 Score] |4410"\n'
        '"Ash"\t"Ann"\t"a_ash"\t"007"\t""\n'
        '"Béck"\t"Bo"\t"bb"\t""\t""\n'
        '"Cole"\t"Cy"\t"cc"\t"9"\t""\n',
        "utf-16",
        "HW_1_a_ash_attempt_2020-03-01-12-59-00_ridge-feedback.html",
    ),
    "brightspace": (
        {
            "index.html": "",
            "3301-88 - Ann Ash - Mar 1, 2020 1259 PM/ridge.py": RIGHT,
            "3301-88 - Ann Ash - Mar 1, 2020 1205 AM/ridge.py": PARTLY,
            "3302-88 - b123 Bo Beck - Mar 1, 2020 120 PM - ridge.py": PARTLY,
        },
        "OrgDefinedId,Last Name,First Name,hw1 Points Grade <Numeric MaxPoints:6>,End-of-Line Indicator\r\n"
        "#007,Ash,Ann,,#\r\n"
        "#b123,Béck,Bo,,#\r\n"
        "#9,Cole,Cy,,#\r\n",
        "utf-8",
        "3301-88 - Ann Ash - Mar 1, 2020 1259 PM/ridge-feedback.html",
    ),
}


UPLOADS = {
    "canvas": "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (61)\r\n    Points Possible,,,,,12.00\r\n"
    '"Ash, Ann",4821,007,aash,A,12\r\n"Béck, Bo",77,8,bb,A,2\r\n',
    "moodle": "Identifier,Full name,Email address,Grade,Last modified (grade)\n"
    'Participant 501,Ann Ash,ann@example.edu,"7,5",-\nParticipant 502,Bo Béck,bo@example.edu,"1,25",-\n',
    "blackboard": '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"hw1 [Total Pts: 6 Score] |4410"\n'
    '"Ash"\t"Ann"\t"a_ash"\t"007"\t"6"\n"Béck"\t"Bo"\t"bb"\t""\t"1"\n',
    "brightspace": "OrgDefinedId,Last Name,First Name,hw1 Points Grade <Numeric MaxPoints:6>,End-of-Line Indicator\r\n"
    "#007,Ash,Ann,6,#\r\n#b123,Béck,Bo,1,#\r\n",
}


@pytest.mark.parametrize("with_roster", [True, False])
@pytest.mark.parametrize("lms", SYSTEMS)
def test_three_commands(lms, with_roster, mlkata):
    files, gradebook, encoding, page = SYSTEMS[lms]
    saved("gradebook.csv", gradebook, encoding)

    imported = mlkata("import", "hw1", download(files), *["gradebook.csv"] * with_roster).out
    assert f"({lms.capitalize()}): 2 new" in imported
    assert ("Missing (1)" in imported) == with_roster
    if lms == "moodle" and not with_roster:
        assert "No time is known" in imported
        mlkata("import", "hw1", "gradebook.csv")
    if lms == "canvas":  # its mark says that work is late, and not by how much
        mlkata("policy", "hw1", "--undated", "1d")
    mlkata("grade", "hw1", "--jobs", 1)
    mlkata("export", "hw1", "--into", "gradebook.csv", "--feedback", "feedback.zip")

    assert Path("gradebook-hw1.csv").read_bytes() == UPLOADS[lms].encode(encoding)
    with zipfile.ZipFile("feedback.zip") as bundle:
        assert len(bundle.namelist()) == 2
        assert b"ridge_objective" in bundle.read(page)
