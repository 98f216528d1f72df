"""Which prompts ask for an act. Each line of a table is one prompt, with `\\n` for a line break."""

import pytest

from fdd_hooks import prompts
from fdd_hooks.prompts import clauses, own_text

REQUESTS = {
    'commit': r"""
        commit
        COMMIT IT!
        ok commit and push
        plase commit that
        comit this
        looks right to me, go ahead and commit
        lgtm commit
        ok that works now commit and push
        tests are green commit
        no thats fine just commit
        after you fix it commit
        start by committing your work
        it should work, commit and push
        split this into 3 commits
        不用测试了直接提交
        我看过了没问题 提交
        seems better now commit it
        rename the helper and commit
        add the missing test and commit
        do the same for the other file and commit
        commit, and after I have looked, we go on
        fine. /commit
        fix what is broken, then commit
        can you commit?
        could you tidy the imports and commit that?
        can you run the tests, commit, and push?
        commit this, and why is the build so slow?
        commit it, ok?
        let's commit what we have
        don't forget to commit
        why don't you commit that
        commit but don't push
        don't push, just commit
        no, commit first
        commit the code but do not commit the logs
        commit what is staged
        check that it builds, if so commit
        if the tests pass commit
        if it builds then commit
        once you're done, commit
        commit when the linter is happy
        add/commit/push
        git add and commit
        please run `git commit`
        make a commit
        create two separate commits
        put the rename in a separate commit
        finish by committing
        get this committed
        make sure everything is committed
        I want you to commit the fix
        commit with the message "do not merge"
        Do this:\n1. fix\n2. commit
        Do not:\n- push\n\nCommit when done
        Do not:\n- push\nCommit when done
        Do not:\npush\n\nCommit when done
        Do not:\n- push\nDo:\n- commit
        1. Do not:\n   - push\n2. commit
        Don't forget to:\n- lint\n- commit
        Don't push, but do this:\n- commit
        The tests do not pass:\n- fix them\n- commit
        Do the following without asking:\n1. commit
        Do not push.\n- fix it\n- commit
        Let me be clear:\n- commit
        no: commit it
        don't push: commit only
        I will review, please commit and push
        I will review it, so commit and push
        I'll review later, commit and push
        error: no such file\nfix it and commit
        Please commit your changes or stash them before you merge.\nAborting\nok, commit them
        Steps:\n1. fix the typo\n2. run the tests\n3. commit
        do the following:\n- [ ] lint\n- [ ] **commit**
        here is the log:\n\nline one\nline two\n\nfix it and commit
        ```\nTraceback\n```\nfix this and commit
        thanks!\r\ncommit it\r\n
        /commit
        /git:commit-and-push
        /fix issue 12 and commit
        提交
        提交一下
        帮我commit一下
        请提交代码
        把刚才的修改提交了
        把这些改动都commit掉
        好的，提交吧
        修复这个问题然后提交
        测试通过后提交
        没问题的话就提交
        改完直接提交
        代码提交一下
        提交并推送
        提交但不要推送
        先别推送，只提交
        别忘了提交
        能帮我提交一下吗？
        可以提交了
        分别提交这两个文件
        做一次提交
        請幫我提交
        提交后再推送
    """,
    'push': r"""
        force push
        force-push the branch
        commit push
        commit & push
        commit, push, open a PR
        yes pls push
        psuh it
        rebase and push to origin
        you can push now
        提交并推送到远程
        帮我push一下
        把代码推上去
        提交推送
    """,
    'pull request': r"""
        open a pull request
        Please create a draft pull request against main
        push and open a PR
        commit + a draft PR
        raise a pull-request for this
        can you put up a PR?
        use gh to create a PR
        open a PR so I can review
        turn this into a PR
        /create-pr
        get a PR up for this
        do it on a branch and create a PR
        帮我创建一个pull request
        提个PR吧
        提交一个PR
    """,
    'deploy': r"""
        deploy to staging
        redeploy it
        build and deploy
        kick off a production deployment
        部署到测试环境
    """,
    'release': r"""
        cut a release
        release 1.2.0
        prepare the next release
        发布新版本
    """,
    'merge': r"""
        merge main into this branch
        squash and merge
        go ahead with the merge
        把这个分支合并到main
    """,
    'migration': r"""
        add a migration for the new column
        run the migrations
        write a test and a migration
        执行迁移
    """,
    'changelog': r"""
        bump the version and update the changelog
        edit CHANGELOG.md
        add a changelog entry
        add this to the changelog
        更新一下changelog
    """,
    'dependency': r"""
        upgrade the dependencies
    """,
    'open a pull request': r"""
        push and open the PR
    """,
    'drop table': r"""
        drop the table please
    """,
    'Veröffentlichen': r"""
        ok, veröffentlichen
    """,
    '提交': r"""
        把修改提交一下
        commit it
    """,
    '/Ship': r"""
        /ship
        /SHIP now, with care
        /acme:ship
        $ship
        fix the test and then /ship
        run /ship
        <command-message>ship</command-message>\n<command-name>/ship</command-name>
    """,
}
MENTIONS = {
    'changelog': r"""
        read the changelog
        don't update the changelog
        why did you edit the changelog?
        update the changelog parser
    """,
    'commit': r"""
        look at the last commit
        find the last good commit
        edit the commit
        users can edit, commit and push from the page
        write a script that will add, commit and push
        commit view crashes on big diffs
        提交后CI挂了
        提交就不用了
        revert that commit
        why did you commit?
        why did you lint and commit
        did you commit it
        should I commit this?
        should we commit and push?
        commit?
        how do I commit this
        is it safe to commit
        can you explain how to commit and push?
        if I stash, commit, and switch, what is lost?
        don't commit
        Do NOT commit anything
        fix it without committing
        fix it but don't push or commit
        never push and commit
        do not push, commit or merge
        please don't commit yet
        no need to commit
        commit it. Actually, don't commit yet
        Fix the bug.\nDo not:\n- commit\n- push
        Never do the following:\n1. commit\n2. push
        不要做以下事情：\n1. 提交\n2. 推送
        **Do not:**\n\n* push\n\n* lint, commit
        Do not:\r\npush\r\ncommit
        Do not\n- commit
        Do not: push, commit
        Things you must not do:\n- commit
        Fix it. Never touch git in these ways:\n- commit
        - fix it\n- do not:\n  - commit
        Forbidden:\n- commit
        I will:\n- review\n- commit
        Please commit your changes or stash them before you merge.\nAborting
        why?\nerror: overwritten by merge:\n\tsrc/a.py\nPlease commit your changes or stash them
        Please commit or stash them.
        Automatic merge failed; fix conflicts and then commit the result.
        请在合并前提交或贮藏您的修改。
        fix the bug; I will review, commit and push
        fix it and I'll review the diff, test it, commit, and push
        我会检查，提交并推送
        I will test and commit
        I will test it, then commit
        commit and push are both broken
        commit() is never called
        I'll commit it myself
        let me commit it
        I already committed
        commit later
        commit only when I say so
        commit, but only when I say so
        fix it so we can commit
        wait for my review, then commit
        before you commit, run the tests
        write a commit message
        commit messages are too long
        commit 1a2b3c4d broke the build
        commit 2 is wrong
        the hook should lint and commit
        write a script to stage and commit
        make the last commit smaller
        add a pre-commit hook
        open commit.go
        look in src/commit
        the --commit flag is wrong
        make sure nothing is committed
        the button says "commit and push"
        the label 'commit it' is too long
        what does `git commit` do
        ```\ngit commit -m x\n```
        ```\ncommit this
        > commit and push\nwhat did she mean
        git says: please commit your changes or stash them
        I got this error:\nPlease commit your changes.\nAborting
        here is the output:\n\ncommit everything first
        $ ./release\ncommit your work first
        12:00:01 commit done
        Look at this plan.\n\n## Steps\n\n1. Edit the file\n2. Commit and push
        <bash-stdout>commit this</bash-stdout>
        /commit-message
        不要提交
        先不提交
        别commit
        先别帮我提交
        改一下，但不要提交
        不要推送和提交
        你为什么提交了
        提交了吗
        要不要提交
        可以提交吗？
        看看上次提交
        最近的提交有问题
        把最后一次提交撤销
        把提交信息改一下
        写一个提交信息
        我已经提交了
        我自己提交
        等我确认后再提交
        提交前先跑测试
        提交失败了
        提交后报错了
        点击提交按钮没反应
        他说“提交一下”
    """,
    'push': r"""
        commit but don't push
        push failed again
        push to main is rejected
        push notifications are late
        did the push work?
        提交但不要推送
    """,
    'pull request': r"""
        review the pull request
        address the PR comments
        write a pull request description
        don't open a pull request
        I opened a PR
        read the review, PR #12
        open PR 12
        /pr-comments
        看一下这个PR的评论
    """,
    'deploy': r"""
        deploy script is broken
        why does the deploy take so long
        部署脚本有问题
    """,
    'release': r"""
        write the release notes
        what is in the next release?
    """,
    'merge': r"""
        merge conflicts again
        undo the merge
    """,
    'migration': r"""
        the migration is slow
        add a test for the migration
        open the migration file
    """,
    '/ship': r"""
        /shipping
        /ship/index.html is blank
        ship it
        what does /ship do?
        don't /ship
    """,
}


def cases(table):
    for word, lines in table.items():
        for line in lines.strip().split('\n'):
            yield word, line.strip().replace(r'\t', '\t').replace(r'\n', '\n').replace(r'\r', '\r')


@pytest.mark.parametrize(('word', 'prompt'), list(cases(REQUESTS)))
def test_a_request(word, prompt):
    assert prompts.read(prompt, [word]) == {word: None}


@pytest.mark.parametrize(('word', 'prompt'), list(cases(MENTIONS)))
def test_no_request(word, prompt):
    assert prompts.asked_for(prompt, [word]) == []


@pytest.mark.parametrize(
    ('prompt', 'reason'),
    [
        ('', prompts.ABSENT),
        ('fix the test', prompts.ABSENT),
        ('it prints "commit it"', prompts.QUOTED),
        ('do not commit', clauses.NEGATED),
        ('why did you commit?', clauses.QUESTION),
        ('show the last commit', clauses.MENTION),
        ('commit it later', clauses.PUT_OFF),
    ],
)
def test_it_says_why_not(prompt, reason):
    assert prompts.read(prompt, ['commit']) == {'commit': reason}


@pytest.mark.parametrize('piece', ['the commit ', '的提交', 'ж', '\n', '"', '<a>', '\ud800'])
def test_only_the_ends_of_a_huge_prompt_are_read(piece):
    pasted = piece * (10_000_000 // len(piece))
    prompt = f'Push the branch.\n\n{pasted}\n\nThen deploy it.'
    assert len(own_text.of(prompt)) < 20_000
    assert prompts.asked_for(prompt, ['commit', 'push', 'deploy']) == ['push', 'deploy']


@pytest.mark.parametrize('piece', ['the commit ', '的提交', 'make a commit and '])
def test_a_huge_line_may_end_in_a_request(piece):
    prompt = f'Why is {piece * 1_000_000}? Deploy it.'
    assert prompts.asked_for(prompt, ['commit', 'deploy']) == ['deploy']


def test_a_phrase_does_not_hide_a_word_in_it():
    listed = ['push', 'force push']
    assert prompts.asked_for('force push it', listed) == listed
