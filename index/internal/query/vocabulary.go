package query

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/index/internal/fulltext"
)

// fillers are the words that a question needs and its answer does not.
const fillers = " about an and any are as at be been being but by can code could did do does doing done fix for from gets had happen" +
	" happens has have how if implement implementation implemented implements in into is it its logic look me my of on or our please see should" +
	" so some something that the their them then there these they this those to us was we were what when where whether which" +
	" while who why will with would you your "

var fillerSet, weakSet = setOf(fillers), setOf(weakWords)

func setOf(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

// isFiller is true of hiragana too, in which Japanese writes its grammar.
func isFiller(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return fillerSet()[word] || first >= utf8.RuneSelf && unicode.Is(unicode.Hiragana, first)
}

// Words returns the stems of a text's words in order, without those that any sentence has.
func Words(text string) (stems []string) {
	for _, word := range lowerWords(text) {
		if !isFiller(word) {
			stems = append(stems, fulltext.Stem(word))
		}
	}
	return stems
}

func lowerWords(text string) (words []string) {
	fulltext.Split([]byte(text), func(start, end int) { words = append(words, strings.ToLower(text[start:end])) })
	return words
}

// weakWords are common in speech and in reports of bugs, and rare in code, so that their rarity would overrate them. Each counts for weakWorth.
const weakWords = " across actual actually after again against all along already also always among another around away back because before " +
	"between both come comes decide decided decides different down each either else even ever every few get give go going handle " +
	"handled handles handling instead just keep keeps kept let like little make makes many more most much must need needed needs " +
	"never no nor not now off once one ones only other others out over own past per possible put rather same several since still " +
	"such sure take takes tell than thing things through too turn turned turns two under until up upon use used uses using " +
	"various very via way ways within without work works yet " +
	"above anyone appear appears behavior behaviour believe below bug cause causes correct correctly current currently describe described description " +
	"doesn don expect expected fine following good got great guess happy hello help here hi however idea incorrect incorrectly isn issue know " +
	"maybe might nice noticed perhaps probably problem properly really reproduce right seem seems seen simple simply sometimes steps " +
	"suppose thank thanks think tried try trying ve want wanted well wrong "

const weakWorth = 0.3

// isWeak is true of a single character too, which is a word only in a script without spaces, and there is often part of one.
func isWeak(word string) bool { return weakSet()[word] || utf8.RuneCountInString(word) == 1 }

// shortForms are words and the ways in which programmers shorten them.
const shortForms = "address addr,allocate alloc,allocation alloc,application app,argument arg args,asynchronous async,attribute attr," +
	"authenticate auth,authorize auth,boolean bool,buffer buf,calculate calc,certificate cert,character char,column col," +
	"command cmd,compare cmp,condition cond,configuration config cfg conf,connection conn,constant const,context ctx," +
	"control ctl ctrl,convert conv,database db,declaration decl,definition def,delete del,dependency dep deps,descriptor desc fd," +
	"destination dst dest,device dev,dictionary dict,directory dir,document doc,duplicate dup,element elem,environment env,error err," +
	"evaluate eval,execute exec,expression expr,extension ext,format fmt,function func fn,generate gen,identifier id ident," +
	"image img,index idx,information info,initialize init,integer int,interrupt irq,iterator iter,length len,library lib," +
	"manager mgr,maximum max,memory mem,message msg,minimum min,module mod,namespace ns,network net,number num,object obj," +
	"operation op,option opt,package pkg,parameter param,password passwd pwd,permission perm,pointer ptr,position pos," +
	"previous prev,priority prio,process proc,property prop,protocol proto,receive recv,reference ref,repository repo," +
	"request req,response resp,schedule sched,sequence seq,signal sig,socket sock,source src,specification spec,statement stmt," +
	"statistics stats,string str,synchronize sync,system sys,template tmpl,temporary tmp temp,transaction tx txn,utility util," +
	"value val,variable var"

// synonyms are words that code uses for one another.
const synonyms = "delete remove erase drop discard purge,folder directory,create make new build construct instantiate,start begin launch spawn," +
	"stop terminate halt shutdown,fetch download retrieve,save store persist,check validate verify ensure," +
	"find lookup search locate,error failure exception fault,settings configuration options preferences,run execute invoke," +
	"parse decode deserialize unmarshal,serialize encode marshal,kill terminate,free release dispose,limit maximum cap bound," +
	"print output display show,cancel abort,clean cleanup,copy clone duplicate,choose select pick,combine merge join concatenate," +
	"split divide partition,shorten truncate abbreviate,convert transform translate,fake mock stub,throw raise," +
	"refuse reject deny forbid,allow permit accept,remember cache memoize,wait sleep delay,retry attempt backoff,hide mask redact," +
	"hide skip ignore exclude omit,sort order,compare equal diff,change modify update edit,add insert append,send emit dispatch," +
	"load read,size length,big large huge,count number,text string,hash digest checksum,lock mutex,concurrent parallel," +
	"expire timeout deadline ttl,login signin authenticate,secret password credential,address url uri," +
	"callback hook listener handler,watch observe monitor,walk traverse visit iterate,compress gzip deflate zip," +
	"escape quote sanitize,register subscribe,restore recover repair,corrupt damage,broken invalid malformed," +
	"backtrace stacktrace traceback,wildcard glob,locale language i18n,field property attribute member,argument parameter," +
	"function method,dictionary map,list array,flag option switch,color colour,terminal console tty,random shuffle," +
	"replace substitute override,reset clear,nested recursive depth,piece chunk fragment,default fallback,plugin extension," +
	"log trace,metric statistics,throttle ratelimit,queue buffer batch,close shutdown,wrap decorate,render draw,time duration," +
	"uppercase lowercase case"

// variants has other words for each stem.
var variants = sync.OnceValue(func() map[string][]fulltext.Term {
	all := map[string][]fulltext.Term{}
	for _, list := range [...]struct {
		groups string
		weight float64
	}{{shortForms, 0.7}, {synonyms, 0.55}} {
		for group := range strings.SplitSeq(list.groups, ",") {
			var terms []fulltext.Term
			for word := range strings.FieldsSeq(group) {
				terms = append(terms, fulltext.Term{Stem: fulltext.Stem(word), Weight: list.weight})
			}
			for _, term := range terms {
				all[term.Stem] = append(all[term.Stem], terms...)
			}
		}
	}
	return all
})
