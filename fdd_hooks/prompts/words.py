"""The words that a prompt is read by. Another language is one more row in each table.

A row is a text of phrases, in lower case, with commas between them.
"""

# Where a sentence is cut. A clause stands alone. A part shares the negation or the question of the
# one before it, as in "don't commit and push".

CLAUSE_STARTS = (
    'but, so, however, otherwise, instead, afterwards, after that, if so',
    '但, 但是, 不过, 所以, 那就, 就, 的话, 了直接, 了没问题, 没问题, 没有问题, 沒問題',
)
AFTERWARDS = ('后, 之后, 以后, 完, 完了, 完成后, 後',)
PART_STARTS = (
    *AFTERWARDS,
    'and, then, plus, n, ad, adn, nad, amd, ans, thne, followed by, as well as',
    '然后, 并, 并且, 再, 接着, 和, 以及, 同时, 且, 然後, 並',
)
ALTERNATIVES = (
    'or, nor, vs, versus',
    '或, 或者, 还是',
)
QUESTION_ENDS = ('吗, 呢, 么, 嗎',)
# With these a remark ends, and an order may follow with no comma: "it works", "that is fine".
SUCCESS = ('work, works, worked, pass, passes, passed, builds, compiles, succeeds, fixed it',)
WHOLE_REMARKS = ('looks good, sounds good, all good',)
LINKING_VERBS = ("is, are, it's, its, that's, thats, look, looks, seems, all, everything's",)
PRAISE = ('good, fine, ok, green, clean, right, great, better, done, fixed, finished, ready',)
# The order may follow their `to`: "use gh to open a pull request".
MEANS = ('use',)

# What may come before a request.

# These make a request even of a question, and start a clause wherever they stand.
POLITE = (
    'please, pls, plz, kindly, can you, could you, would you, will you, can u, could u',
    "can we, could we, shall we, let's, lets, let us, why don't you, why don't we, why not",
    "go ahead, feel free to, don't forget to, dont forget to, do not forget to, how about",
    'would you mind, do you mind',
    '请, 请你, 帮我, 帮忙, 你帮我, 给我, 替我, 麻烦, 麻烦你, 能不能, 能否, 可不可以, 能帮我',
    '好吗, 好不好, 行吗',
    '别忘了, 别忘记, 不要忘了, 不要忘记, 记得, 請, 幫我, 幫忙, 麻煩, 記得',
)
FILLERS = (
    *WHOLE_REMARKS,
    'ok, okay, k, kk, yes, yeah, yep, yup, ya, y, sure, right, alright, well, oh, ah, hey, hi, go',
    'good, great, cool, nice, perfect, awesome, excellent, fine, done, thanks, thank you, thx, ty',
    'lgtm, no just, never mind, anyway, actually, maybe',
    'now, just, also, first, next, finally, lastly, again, simply, only, quickly, still, always',
    'directly, immediately, safely, atomically, hm, hmm, nah, okey, sweet, neat, amazing, approved',
    "i said, i asked you to, you're allowed to, you have my permission to, its time to",
    'last step is to, next step is to, left is to',
    'you can, u can, you may, you should, you must, you could, you need to, you have to, need to',
    'we can, we should, we need to, we must, we want to, i think, i guess, remember to, try to',
    "i want you to, i need you to, i'd like you to, i would like you to, i want to, i'd like to",
    'i would like to, i allow you to, you are allowed to, you are free to, i told you to',
    "make sure to, make sure you, be sure to, ensure you, time to, it's time to, proceed to",
    "ready to, good to, ok to, okay to, it's ok to, it's fine to, we're ready to, we're good to",
    "you're good to, you forgot to, help me, when done, once done, when you're done, for now",
    'when you are done, once you are done, when ready, when finished, if not, if yes, go on',
    "no problem, no worries, don't worry, need you to, want you to, let me know",
    '好, 好的, 好了, 行, 嗯, 对, 是的, 可以, 你可以, 很好, 不错, 谢谢, 那, 那么',
    '先, 现在, 直接, 也, 都, 最后, 顺便, 一起, 一并, 全部, 分别, 单独, 分开, 分批, 重新, 继续',
    '马上, 立即, 立刻, 赶紧, 强制, 开始, 只, 只需要, 需要, 要, 去, 来, 你来, 你先, 你直接, 我们',
    '我要, 我想, 可以了, 本地, 自动, 用git, 分两次, 分多次, 分几次, 現在',
    '使用git, 确认, 同意, 允许, 按功能',
)
# Verbs that may lead up to it, as in "git add commit".
LEADING_VERBS = ('git, force, squash, re, add, stage, amend, do, npm, pnpm, yarn, pip',)
# These take the word as their object: "open a pull request".
MAKERS = (
    'make, create, open, open up, do, do the, cut, raise, submit, file, run, start, launch, add',
    'prepare, write, generate, send, put up, ship, publish, perform, kick off, finish, complete',
    'trigger, apply, execute, draft, tag, redo, retry, rerun, try, continue, i want, i need',
    'proceed with, continue with, finish with, finish by, start by, with, would you mind',
    'do you mind',
    "time for, how about, get a, push, don't forget the, i'd like, we need, ready for, spin up",
    '做, 创建, 新建, 建, 开, 提, 发, 发起, 执行, 运行, 跑, 进行, 生成, 写, 打, 来个, 弄, 提交',
)
# As MAKERS, for a word that names a file or the like: "update the changelog".
CHANGERS = (
    'update, edit, change, modify, rewrite, regenerate, bump, upgrade, adjust, extend',
    'add to, add it to, add this to, add that to',
    '更新, 修改, 改, 编辑, 升级, 调整',
)
# As MAKERS, anywhere in an order: "put that in a separate commit".
MAKERS_ANYWHERE = (
    'in a separate, in separate, into separate, as a separate, as separate, in its own',
    'in a new, as a new, into a single, into one, into two, into logical, in individual',
    'as a, into a, up in a, put it in a, put this in a, put that in a, into meaningful, split into',
    'split it into, split this into',
    '分成, 拆成, 作为一个',
)
# These take its past form: "get this merged".
FINISHERS = ("get, get a, make sure, ensure, i want, i need, i'd like",)
# The object comes between these and the word.
OBJECT_FIRST = ('把, 将, 將, 按照',)
ARTICLES = ('a, an, another',)

# What keeps the word after it from being a request.

NEGATIONS = (
    "no, not, don't, dont, do not, never, without, stop, avoid, skip, nothing, neither, hold off",
    "can't, cant, cannot, won't, wont, shouldn't, didn't, doesn't, haven't, isn't, mustn't",
    "no need to, don't just, rather than, instead of, refrain from",
    '不, 不要, 别, 先不, 先别, 不用, 不必, 无需, 不需要, 不许, 不准, 不能, 不可以, 禁止, 勿, 暂不',
    '没, 没有, 未, 无法, 別, 沒, 沒有',
)
# A line with one of these forbids what is listed below it: "Never do the following:".
PROHIBITIONS = (
    "not, don't, dont, do not, never, avoid, cannot, can't, shouldn't, mustn't, refrain from",
    "don'ts, donts, forbidden, prohibited, off limits, none of, no need to, under no circumstances",
    '不要, 别, 先不, 先别, 不用, 不许, 不准, 不能, 不可以, 不得, 不允许, 禁止, 严禁, 勿, 別',
)
# These only lead up to a list.
BEFORE_A_LIST = (
    'do, do this, do that, do the, run, use, to, any, of, the, these, this, following, below, ever',
    'things, steps, actions, commands, allowed, allowed to, yet, myself, you, should, must, may',
    'under any circumstances, without asking',
    '做, 执行, 进行, 的, 以下, 下列, 如下, 下面, 这些, 事, 事情, 事项, 操作, 命令',
)
QUESTIONS = (
    "why, what, what's, whats, how, where, which, who, whether, did, does, is, are, was, were, has",
    'do i, do we, do you, have you, have we, should, shall, can, could, would, will, explain',
    'tell me, when did, when do, when does, when should',
    '为什么, 为啥, 为何, 怎么, 怎样, 如何, 什么, 是否, 有没有, 是不是, 要不要, 需不需要, 该不该',
    '哪, 哪些, 谁, 解释, 请问, 為什麼, 怎麼, 什麼, 請問',
)
CONDITIONS = (
    'if, when, whenever, once, after, before, until, unless, while, because, since',
    '如果, 假如, 要是, 当, 因为, 每次',
)
# What follows these, also after a comma and "then", is the person's own to do.
OWN_PLANS = (
    "i will, i'll, i am going to, i'm going to, i'm gonna, let me",
    '我会, 我来, 我自己, 让我',
)
PERSONS = (
    *OWN_PLANS,
    "i, i'm, i've, i'd, we, we'll, we've, we're, you, you've, he, she, they",
    'user, users, people, someone, so we can, so i can, so that we can, so that i can',
    '我, 他, 她, 他们, 用户, 已经, 已, 刚, 刚刚',
)
# These start a statement, which gives no order.
SUBJECTS = (
    *PERSONS,
    "it, it's, the, this, that, there, my, our, your, each, every",
    '它, 你, 刚才',
)
# The rest of the clause says what something else does: "a script to build and deploy".
DESCRIPTIONS = (
    'how to, able to, way to, used to, tried to, trying to, supposed to, between, allowed to',
    'script to, script that, command to, command that, button to, function to, function that',
    'workflow to, workflow that, job to, job that, hook to, hook that, tool to, tool that, it can',
    'it should, it will, it would, that will, that can, which will, ask me, ask before',
    '用来, 用于, 会, 点击',
)
MODALS = ('can, could, should, will, would, must, usually, always',)
# These put the act off, from their part of a sentence on.
WAITS = (
    'when i, once i, after i, until i, unless i, if i say, if i ask, if i tell, wait for my',
    'wait for me, only when i, only after i, only if i, my approval, my permission',
    '等我, 我确认, 我同意, 我说',
)
# These point at one that exists: "the last commit".
POINTERS = (
    'this, that, these, those, last, latest, previous, prior, earlier, same, each, every, any, my',
    'your, our, their, his, her, its, old, existing, recent, current, other, sure',
    '的, 次, 上次, 上一次, 最后一次, 第一次, 前一次, 上个, 上一个',
    '那个, 那次, 这次, 最近, 最新, 之前',
)
PREPOSITIONS = (
    'to, for, of, in, into, on, onto, at, by, from, with, about, against, as, per, via, using',
    '到, 至, 给, 关于, 在',
)
RELATIVES = ('what, whatever, all, everything, anything, which', '所有, 全部')
DEFINITE = ('the',)

# What may follow the word.

# These show that it is an order, whatever stands before: "tests pass commit it".
OBJECTS = (
    'it, this, these, them, everything, the changes, your changes, all changes, please',
    '一下, 下, 吧, 到, 上去, 掉',
)
# These may follow it as an object, as PREPOSITIONS may. Anything else is a noun that it describes.
AFTER_AN_OBJECT = (
    'please, now, again, too, first, here, that, which, called, named, titled, when, if, once',
    'this, it, them, these, everything, the, based, containing, including, targeting, after',
    'before, each, only, locally, thanks, up, out, as well, also, upstream, so i can, so we can',
    'so that i can, so that we can, your, all',
    '一下, 吧, 了, 出来, 文件',
)
# As those, after one of ARTICLES: "add a migration file".
AFTER_A_NEW_OBJECT = ('entry, file',)
# With these it is a name: "commit message".
NAMED_THINGS = (
    'message, messages, msg, hash, hashes, sha, id, ids, history, log, logs, hook, hooks, author',
    'date, time, title, description, body, comment, comments, review, reviews, feedback, template',
    'notes, note, conflict, conflicts, issue, issues, error, errors, failure, failures, status',
    'script, scripts, button, command, flow, process, pipeline, workflow, job, step, strategy',
    'logic, notification, notifications, count, list, number, access, permission, permissions',
    'request, requests, key, keys, format, style, convention, conventions, signing, of, back',
    'info, view, page, event, events, token, endpoint, endpoints, handler, dialog, icon, queue',
    '信息, 消息, 记录, 历史, 日志, 说明, 规范, 格式, 按钮, 表单, 脚本, 流程, 冲突, 通知, 功能',
    '接口, 时间, 描述, 标题, 评论, 的, 时, 前, 之前, 过, 里, 中, 人, 者, 撤销, 回滚, 删除, 删掉',
    '请求, 了吗, 了没, 了么, 了什么, 了哪, 了几, 了一, 不了, 不上, 订单, 申请, 审核, 哪些',
)
# With one of these soon after, it is what the sentence is about: "commit 2 is wrong".
STATEMENT_VERBS = (
    "is, was, are, were, has, have, had, does, did, should, will, would, might, can, isn't, wasn't",
    "doesn't, didn't, won't, can't, hasn't, failed, fails, failing, broke, broken, breaks, looks",
    'seems, works, worked, went, happens, happened, takes, took, keeps, rejected, succeeded, got',
    'introduced, requires, contains, needs, hangs, shows, says, means, not, gives, throws',
    "aren't, crashes, crashed, expires, asks, blocked, returns, lives, errors, errored, times out",
    '是, 有, 会, 失败, 报错, 成功, 出错, 被, 有问题, 什么, 怎么, 发现, 出现, 没, 没有, 太',
    '挂了, 崩了, 打不开, 就不用, 就先不, 就算了, 失敗',
)
# With one of these in the rest of its part, it is not for the agent to do now.
PUT_OFF = (
    'later, tomorrow, myself, ourselves, nothing, yet',
    '我来, 我自己, 先不, 先别, 不用, 不急, 明天, 稍后',
)
# A negation with no more than these takes back an earlier request.
WITHOUT_OBJECT = (
    'yet, it, anything, now, for now, after all, just yet',
    '了',
)

# Text that the person did not write.

# A line with one of these, which ends in a colon, introduces pasted text.
PASTED_THINGS = (
    'log, logs, output, error, errors, trace, plan, comment, comments, review, feedback, message',
    'says, said, wrote, reads, prints, printed, shows, got, getting, readme, docs, example, issue',
    'scenario, reproduce, prompt, transcript, text, summary, suggested, options, ticket, email',
    'pasted, translate, summarize, summarise, guide, instructions',
    '日志, 输出, 报错, 错误, 计划, 评论, 提示, 说, 写着, 文档, 例如, 示例, 翻译, 内容',
)
# Git's own advice, which has no mark of being printed. Each is one phrase, and so hides its acts.
ADVICE_OF_GIT = (
    'commit your changes or stash, commit or stash, commit or discard the untracked',
    'commit your changes before you merge, commit your changes before you can',
    'commit your changes before merging, then commit the result',
    '提交或贮藏, 提交或储藏, 提交修正的结果',
)
# Code after one of these is a command to run, and no quotation.
RUNNERS = ('run, do, execute, please', '运行, 执行, 跑')

# The forms of a word.

SAME_ACTS = (
    'commit, 提交',
    'push, 推送, 推上去, 推到, 推一下, 强推',
    'pull request, pr, merge request, mr, 拉取请求, 合并请求',
    'merge, 合并, 合入',
    'rebase, 变基',
    'deploy, deployment, 部署, 上线',
    'release, 发布, 发版, 发个版',
    'publish, 发布',
    'migrate, migration, 迁移',
    'revert, 回滚',
    'delete, 删除, 删掉, 删了',
    'install, 安装',
)
# These name a thing, and so need a verb: "PR 12" asks for nothing.
NOUNS = ('pull request, pr, merge request, mr, deployment, migration, 拉取请求, 合并请求',)
# Of the acts, these name a file too.
FILES = ('migration, 迁移',)
PREFIXES = ('re, re-, force-, squash-, git-',)

# These hold another table's word by chance, and mean nothing here.
OTHER_WORDS = (
    'do it, do this, do that, do the, go to, go through, go with',
    'commit the transaction, push the button, release the lock',
    '后端, 后台, 前端, 完成, 完善, 完整, 完全, 特别, 区别, 别的, 类别, 级别, 识别, 不同, 并发',
    '一次, 一个, 会话, 当前, 申请, 开发, 发现, 其中, 中文, 过程',
    '打开, 通过, 下面, 下载, 所有, 只有, 我的, 代码',
)
