package query

import (
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
)

// fillers are the words that a question needs and its answer does not.
const fillers = " about an and any are as at be been being but by can code could did do does doing done for from gets had happen" +
	" happens has have how if implement implementation implemented implements in into is it its logic me my of on or our should" +
	" so some something that the their them then there these they this those to us was we were what when where whether which" +
	" while who why will with would you your "

func isFiller(word string) bool { return strings.Contains(fillers, " "+word+" ") }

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
const synonyms = "delete remove,folder directory,create make new,start begin,stop terminate,fetch download,save store persist," +
	"check validate verify,find lookup search,error failure,settings configuration,run execute,parse decode,serialize encode marshal," +
	"kill terminate,free release,limit maximum,print output,cancel abort,clean cleanup,copy clone,choose select pick"

// variants returns other words for a stem. Their Stem is not stemmed yet.
func variants(stem string) (terms []fulltext.Term) {
	for _, list := range [...]struct {
		groups string
		weight float64
	}{{shortForms, 0.7}, {synonyms, 0.6}} {
		for group := range strings.SplitSeq(list.groups, ",") {
			if !hasStem(group, stem) {
				continue
			}
			for word := range strings.FieldsSeq(group) {
				terms = append(terms, fulltext.Term{Stem: word, Weight: list.weight})
			}
		}
	}
	return terms
}

func hasStem(words, stem string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.HasPrefix(word, stem[:min(2, len(stem))]) && fulltext.Stem(word) == stem {
			return true
		}
	}
	return false
}
