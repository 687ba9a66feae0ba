package collation

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// All lists every collation, in the order of Spark's collations().
func All() []types.Collation {
	const ci, ai, trim = types.IgnoreCase, types.IgnoreAccents, types.TrimRight
	all := []types.Collation{types.UTF8Binary, types.UTF8Lowercase, types.UTF8Binary | trim, types.UTF8Lowercase | trim}
	for _, base := range types.BaseCollations() {
		if base.IsICU() {
			all = append(all, base, base|ai, base|ai|trim, base|ci, base|ci|ai, base|ci|ai|trim, base|ci|trim, base|trim)
		}
	}
	return all
}

// EnglishNames returns the language and the country of a collation's locale. Either is empty if it has none.
func EnglishNames(c types.Collation) (language, country string) {
	parts := strings.Split(c.Locale(), "_")
	if len(parts) > 1 {
		country = englishName(parts[len(parts)-1])
	}
	return englishName(parts[0]), country
}

func englishName(code string) string {
	_, rest, _ := strings.Cut(englishNames, ","+code+"=")
	name, _, _ := strings.Cut(rest, ",")
	return name
}

const englishNames = ",af=Afrikaans,am=Amharic,ar=Arabic,as=Assamese,az=Azerbaijani,be=Belarusian,bg=Bulgarian,bn=Bangla,bo=Tibetan,br=Breton,bs=Bosnian," +
	"ca=Catalan,ceb=Cebuano,chr=Cherokee,cs=Czech,cy=Welsh,da=Danish,de=German,dsb=Lower Sorbian,dz=Dzongkha,ee=Ewe,el=Greek,en=English," +
	"eo=Esperanto,es=Spanish,et=Estonian,fa=Persian,ff=Fula,fi=Finnish,fil=Filipino,fo=Faroese,fr=French,fy=Western Frisian,ga=Irish," +
	"gl=Galician,gu=Gujarati,ha=Hausa,haw=Hawaiian,he=Hebrew,hi=Hindi,hr=Croatian,hsb=Upper Sorbian,hu=Hungarian,hy=Armenian,id=Indonesian," +
	"ig=Igbo,is=Icelandic,it=Italian,ja=Japanese,ka=Georgian,kk=Kazakh,kl=Kalaallisut,km=Khmer,kn=Kannada,ko=Korean,kok=Konkani,ku=Kurdish," +
	"ky=Kyrgyz,lb=Luxembourgish,lij=Ligurian,lkt=Lakota,ln=Lingala,lo=Lao,lt=Lithuanian,lv=Latvian,mk=Macedonian,ml=Malayalam,mn=Mongolian," +
	"mr=Marathi,ms=Malay,mt=Maltese,my=Burmese,nb=Norwegian Bokmål,ne=Nepali,nl=Dutch,nn=Norwegian Nynorsk,no=Norwegian,nso=Northern Sotho," +
	"om=Oromo,or=Odia,pa=Punjabi,pl=Polish,ps=Pashto,pt=Portuguese,ro=Romanian,ru=Russian,sa=Sanskrit,se=Northern Sami,si=Sinhala,sk=Slovak," +
	"sl=Slovenian,smn=Inari Sami,sq=Albanian,sr=Serbian,st=Southern Sotho,sv=Swedish,sw=Swahili,ta=Tamil,te=Telugu,th=Thai,tk=Turkmen," +
	"tn=Tswana,to=Tongan,tr=Turkish,ug=Uyghur,uk=Ukrainian,ur=Urdu,uz=Uzbek,vi=Vietnamese,wae=Walser,wo=Wolof,xh=Xhosa,yi=Yiddish,yo=Yoruba," +
	"zh=Chinese,zu=Zulu,SAU=Saudi Arabia,AUT=Austria,USA=United States,AFG=Afghanistan,CAN=Canada,ISR=Israel,IDN=Indonesia,NOR=Norway," +
	"IND=India,BIH=Bosnia & Herzegovina,MNE=Montenegro,SRB=Serbia,CHN=China,SGP=Singapore,HKG=Hong Kong SAR China,MAC=Macao SAR China," +
	"TWN=Taiwan,"
